theorem target : 2 + 2 = 4 := by
  -- asorry is not used
  rfl
