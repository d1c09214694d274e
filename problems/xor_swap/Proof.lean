def xorSwap {w : Nat} (x y : BitVec w) : BitVec w × BitVec w :=
  let x := x ^^^ y
  let y := x ^^^ y
  (x ^^^ y, y)

/-- Three exclusive ors swap two machine words of any width. -/
theorem xor_swap (w : Nat) (x y : BitVec w) : xorSwap x y = (y, x) := by
  sorry
