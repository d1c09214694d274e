def f : Nat → Nat → Nat | 0, b => b | a+1, b => f a b
namespace A.B.C

instance : Std.IdempotentOp f := by
  constructor; intro a
  have : ∀ a b, f a b = b := by intro a b; fun_induction f a b <;> simp_all
  apply this

end A.B.C
