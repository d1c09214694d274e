inductive D | admit | deny

theorem target : ∃ d : D, d ≠ .deny := by
  exact ⟨.admit, nofun⟩
