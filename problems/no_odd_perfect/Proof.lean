def properDivisors (n : Nat) : List Nat := (List.range n).filter fun d => 0 < d ∧ n % d = 0

-- BEGIN HELPERS: your own lemmas, definitions and instances go between these lines

-- END HELPERS

/-- No odd number is the sum of its proper divisors, as $6 = 1 + 2 + 3$ is. -/
theorem no_odd_perfect (n : Nat) (hodd : n % 2 = 1) : (properDivisors n).sum ≠ n := by
  sorry
