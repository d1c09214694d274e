def a := 1
open Nat in

theorem target : succ 1 = 2 := by
  rfl
