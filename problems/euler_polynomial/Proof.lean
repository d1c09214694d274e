/-- `p` is at least 2, and has no divisor but 1 and itself. -/
def IsPrime (p : Nat) : Prop := 2 ≤ p ∧ ∀ d, d ∣ p → d = 1 ∨ d = p

/-- $n^2 + n + 41$ is prime for $n = 0, 1, 2, \dots, 39$. Is it always?
If you think not, run `proofgate start euler_polynomial --disproof`. -/
theorem euler_polynomial (n : Nat) : IsPrime (n ^ 2 + n + 41) := by
  sorry
