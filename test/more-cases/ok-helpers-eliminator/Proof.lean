@[elab_as_elim] theorem ind {motive : Nat → Prop} (h : ∀ n, motive n) (n : Nat) : motive n := h n
@[macro_inline] def i (a : Nat) := a

theorem target : 2 + 2 = 4 := by
  rfl
