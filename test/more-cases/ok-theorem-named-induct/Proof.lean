def f : Nat → Nat | 0 => 0 | n+1 => f n
namespace A.B

theorem induct (n : Nat) : f n = 0 := by
  induction n using f.induct <;> simp_all [f]

end A.B
