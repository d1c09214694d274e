/-- If $n + 1$ pigeons sit in $n$ holes, two of them share one. -/
theorem pigeonhole (n : Nat) (hole : Fin (n + 1) → Fin n) : ∃ i j, i ≠ j ∧ hole i = hole j := by
  sorry
