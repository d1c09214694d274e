def f (a b : Nat) := a + b

instance : Std.Commutative f := by
  exact ⟨fun a b => Nat.add_comm a b⟩
