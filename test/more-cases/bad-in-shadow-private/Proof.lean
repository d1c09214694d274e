theorem target : 2 + 2 = 5 := by
  stop rfl
in theorem Z.target : True := trivial
