namespace A.B

theorem _root_.Bar.t : 1 = 1 := by
  rfl

end A.B
