def c : Nat := sorry

theorem target : c = c := by
  rfl
