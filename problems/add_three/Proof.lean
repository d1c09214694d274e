/-- A sum of three natural numbers does not depend on their order. Start here. -/
theorem add_three (a b c : Nat) : a + b + c = c + b + a := by
  sorry
