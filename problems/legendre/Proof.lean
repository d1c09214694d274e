/-- `p` is at least 2, and has no divisor but 1 and itself. -/
def IsPrime (p : Nat) : Prop := 2 ≤ p ∧ ∀ d, d ∣ p → d = 1 ∨ d = p

-- BEGIN HELPERS: your own lemmas, definitions and instances go between these lines

-- END HELPERS

/-- For every $n \ge 1$ there is a prime between $n^2$ and $(n + 1)^2$. -/
theorem legendre (n : Nat) (hn : 0 < n) : ∃ p, n ^ 2 < p ∧ p < (n + 1) ^ 2 ∧ IsPrime p := by
  sorry
