theorem target : 2 + 2 = 4 := by
  have «ＩＯ．FS» := 1
  rfl
