theorem target : 2 + 2 = 4 := by
  /- abc -/
  exact nope
