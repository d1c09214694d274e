import Std.Data.HashMap

def tally : List String → Std.HashMap String Nat
  | [] => {}
  | word :: rest => let table := tally rest; table.insert word (table.getD word 0 + 1)

/-- The table holds, for every word, the number of times that it occurs. -/
theorem word_count (words : List String) (word : String) :
    (tally words).getD word 0 = words.count word := by
  sorry
