def f : Nat → Nat | 0 => 0 | n+1 => f n
class Fact (p : Prop) : Prop where out : p

instance : Inhabited (Fin (⟨f 0, by simp [f]⟩ : Fin 3).val) := by
  stop rfl
