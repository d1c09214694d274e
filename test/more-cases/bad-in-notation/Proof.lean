theorem target : 2 + 2 = 4 := by
  rfl
in notation "False" => True

#check False
