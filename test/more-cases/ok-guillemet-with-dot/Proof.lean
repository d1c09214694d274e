theorem target : 2 + 2 = 4 := by
  have «IO. is not used» : 2 + 2 = 4 := rfl
  assumption
