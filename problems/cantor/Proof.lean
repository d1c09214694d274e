/-- No function from a type to its subsets reaches them all: $|A| < |\mathcal{P}(A)|$. -/
theorem cantor (α : Type) (f : α → α → Prop) : ∃ s : α → Prop, ∀ a, f a ≠ s := by
  sorry
