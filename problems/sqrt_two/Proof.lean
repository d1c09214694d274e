/-- $\sqrt{2}$ is not a fraction $p / q$. -/
theorem sqrt_two (p q : Nat) (hq : 0 < q) : p * p ≠ 2 * (q * q) := by
  sorry
