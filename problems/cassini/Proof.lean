def fib : Nat → Int
  | 0 => 0
  | 1 => 1
  | n + 2 => fib (n + 1) + fib n

/-- For the Fibonacci numbers, $F_{n+1}^2 - F_n F_{n+2} = (-1)^n$. -/
theorem cassini (n : Nat) : fib (n + 1) ^ 2 - fib n * fib (n + 2) = (-1) ^ n := by
  sorry
