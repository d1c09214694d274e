/-- Marks the place for the answer. -/
notation "answer(" value ")" => value

def Payable (n : Nat) : Prop := ∃ a b c : Nat, n = 6 * a + 9 * b + 20 * c

def IsLargestGap (n : Nat) : Prop := ¬ Payable n ∧ ∀ m, n < m → Payable m

/-- With coins worth 6, 9 and 20, what is the largest amount that cannot be paid exactly?
Write it in place of the first `sorry`, then prove it. -/
theorem frobenius_coins : IsLargestGap answer(sorry) := by
  sorry
