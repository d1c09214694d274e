structure S where admit : Nat
def mk (n : Nat) : S := ⟨n⟩

theorem target : ∃ n, n = 1 := by
  exact ⟨mk 1 |>.admit, rfl⟩
