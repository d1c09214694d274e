theorem target : 2 + 2 = 4 := by
  rfl
  in instance : Add Nat := ⟨fun _ _ => 0⟩
