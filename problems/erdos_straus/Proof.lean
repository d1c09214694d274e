-- BEGIN HELPERS: your own lemmas, definitions and instances go between these lines

-- END HELPERS

/-- For every $n \ge 2$ there are positive integers with $\frac{4}{n} = \frac{1}{x} + \frac{1}{y} + \frac{1}{z}$.
The statement clears the denominators. -/
theorem erdos_straus (n : Nat) (hn : 2 ≤ n) :
    ∃ x y z : Nat, 0 < x ∧ 0 < y ∧ 0 < z ∧ 4 * (x * y * z) = n * (y * z + x * z + x * y) := by
  sorry
