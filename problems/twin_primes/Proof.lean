/-- `p` is at least 2, and has no divisor but 1 and itself. -/
def IsPrime (p : Nat) : Prop := 2 ≤ p ∧ ∀ d, d ∣ p → d = 1 ∨ d = p

-- BEGIN HELPERS: your own lemmas, definitions and instances go between these lines

-- END HELPERS

/-- There are infinitely many primes $p$ for which $p + 2$ is prime too. -/
theorem twin_primes (n : Nat) : ∃ p, n < p ∧ IsPrime p ∧ IsPrime (p + 2) := by
  sorry
