/-- In any pub that is not empty there is someone such that, if they drink, everyone drinks. -/
theorem drinker (Guest : Type) [Nonempty Guest] (drinks : Guest → Prop) :
    ∃ x, drinks x → ∀ y, drinks y := by
  sorry
