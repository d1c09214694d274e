/-- `f 0 + f 1 + ... + f (n - 1)`. -/
def sumBelow (f : Nat → Nat) : Nat → Nat
  | 0 => 0
  | n + 1 => sumBelow f n + f n

/-- A sum of cubes is the square of a sum: $\sum_{k<n} k^3 = \left(\sum_{k<n} k\right)^2$. -/
theorem nicomachus (n : Nat) : sumBelow (fun k => k ^ 3) n = sumBelow (fun k => k) n ^ 2 := by
  sorry
