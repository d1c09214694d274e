def insertInOrder (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if x ≤ y then x :: y :: ys else y :: insertInOrder x ys

def insertionSort : List Nat → List Nat
  | [] => []
  | x :: xs => insertInOrder x (insertionSort xs)

-- BEGIN HELPERS: your own lemmas, definitions and instances go between these lines

-- END HELPERS

/-- Insertion sort returns the same elements, in order. -/
theorem insertion_sort (xs : List Nat) :
    (insertionSort xs).Pairwise (· ≤ ·) ∧ (insertionSort xs).Perm xs := by
  sorry
