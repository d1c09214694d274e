def f : Nat → Nat | 0 => 0 | n+1 => f n
class Fact (p : Prop) : Prop where out : p
namespace A.B

instance : Fact ((⟨f 0, by simp [f]⟩ : Fin 3).val = 1) := by
  stop rfl

end A.B
