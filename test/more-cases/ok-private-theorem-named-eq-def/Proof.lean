def f (n : Nat) := n

private theorem eq_def (n : Nat) : f n = n := by
  rw [f.eq_def]
