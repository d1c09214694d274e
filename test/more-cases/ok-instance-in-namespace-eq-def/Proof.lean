def f (a b : Nat) := a + b
namespace A.B

instance : Std.Commutative f := by
  constructor; intro a b; rw [f.eq_def, f.eq_def]; omega

end A.B
