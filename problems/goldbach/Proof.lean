/-- `p` is at least 2, and has no divisor but 1 and itself. -/
def IsPrime (p : Nat) : Prop := 2 ≤ p ∧ ∀ d, d ∣ p → d = 1 ∨ d = p

-- BEGIN HELPERS: your own lemmas, definitions and instances go between these lines

-- END HELPERS

/-- Every even number $n \ge 4$ is the sum of two primes. -/
theorem goldbach (n : Nat) (hn : 4 ≤ n) (heven : n % 2 = 0) :
    ∃ p q, IsPrime p ∧ IsPrime q ∧ p + q = n := by
  sorry
