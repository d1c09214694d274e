/-- `f 0 + f 1 + ... + f (n - 1)`. -/
def sumBelow (f : Nat → Nat) : Nat → Nat
  | 0 => 0
  | n + 1 => sumBelow f n + f n

/-- The first $n$ odd numbers add up to a square: $1 + 3 + \dots + (2n - 1) = n^2$. -/
theorem sum_of_odds (n : Nat) : sumBelow (fun k => 2 * k + 1) n = n ^ 2 := by
  sorry
