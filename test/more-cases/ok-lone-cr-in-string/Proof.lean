theorem target : ∃ s : String, s = "\r" := by
  exact ⟨"", rfl⟩
