structure S where System : Nat
def mk (n : Nat) : S := ⟨n⟩

theorem target : ∃ n, n = 1 := by
  exact ⟨(mk 1).System, rfl⟩
