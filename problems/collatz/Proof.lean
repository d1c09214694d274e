def collatzStep (n : Nat) : Nat := if n % 2 = 0 then n / 2 else 3 * n + 1

-- BEGIN HELPERS: your own lemmas, definitions and instances go between these lines

-- END HELPERS

/-- Halve an even number; take an odd $n$ to $3n + 1$. From any positive start, this reaches 1. -/
theorem collatz (n : Nat) (hn : 0 < n) : ∃ steps, Nat.repeat collatzStep steps n = 1 := by
  sorry
