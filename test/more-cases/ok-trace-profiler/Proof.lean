theorem target : 2 + 2 = 4 := by
  set_option trace.profiler true in
  rfl
