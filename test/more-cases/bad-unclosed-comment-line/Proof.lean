theorem target : 2 + 2 = 4 := by
  rfl
  /- a
  b
  c
