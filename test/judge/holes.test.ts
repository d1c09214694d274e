import { beforeAll, describe, expect, test } from "vitest";
import { findPrograms } from "../../judge/shared/home.ts";
import { byProblem, messageOf, outcome } from "../catalog/support.ts";
import { challengeProblem, TestRepo } from "../support/repo.ts";

const review = "needs-review definition-needs-review";
const free = { solutions: "free" };

const root = "def n : Nat := sorry\n\ntheorem spec : n * n = 49 := sorry";
const doubling = "def f (n : Nat) : Nat :=\n  sorry\n\ntheorem spec (n : Nat) : f n = n + n := by\n  sorry";
const chosen = `theorem some : ∃ x : Nat, x = 0 := sorry
noncomputable def w : Nat := Classical.choose some
theorem spec : w = 0 := sorry`;
const ordered = `structure Size where
  n : Nat
instance : LE Size := sorry
theorem spec : ¬ Size.mk 1 ≤ Size.mk 0 := sorry`;
const matching = `def f (o : Option Nat) : Nat := sorry
def g (o : Option Nat) : Nat := match o with | some n => n | none => 0
theorem spec (o : Option Nat) : (match o with | some n => n | none => 0) = f o ∧ f o = g o := sorry`;
const value = (type) => `def v : ${type} := sorry\ntheorem spec : v = v := sorry`;

/** Name: the challenge, what stands for each `sorry`, the verdict, more keys of the problem. */
// biome-ignore format: a table, one case a line
const cases = {
  number: [root, ["7", "rfl"], "accepted"],
  number_wrong: [root, ["8", "rfl"], "rejected lean-error"],
  number_computed: [root, ["3 + 4", "rfl"], review],
  number_unreviewed: [root, ["3 + 4", "rfl"], "accepted", { reviewAnswers: false }],
  function: [doubling, ["2 * n", "simp [f]; omega"], review],
  function_with_helper: [doubling, ["go n\nwhere go : Nat → Nat\n  | 0 => 0\n  | k + 1 => go k + 2", "unfold f; induction n <;> simp_all [f.go]; omega"], review],
  function_recursive: [doubling, ["if n = 0 then 0 else f (n - 1) + 2\ntermination_by n", "fun_induction f n <;> omega"], review],
  chosen_from_a_hole: [chosen, ["⟨0, rfl⟩", "Classical.choose_spec some"], "accepted"],
  instance: [ordered, ["⟨fun a b => a.n ≤ b.n⟩", "Nat.not_succ_le_zero 0"], review],
  matchers_shift: [matching, ["match o with | some n => n | none => 0", "⟨rfl, rfl⟩"], review],
  mutual: ["mutual\ndef a : Nat → Bool := sorry\ndef b : Nat → Bool := sorry\nend\ntheorem spec : a 0 = b 0 := sorry", ["fun _ => true", "fun _ => true", "rfl"], review],
  part_of_a_value: ["def p : Nat × Nat := (sorry, sorry)\ntheorem spec : p.1 < p.2 := sorry", ["1", "2", "by decide"], "accepted"],
  given_part_replaced: ["def p : Nat × Nat := (sorry, 5)\ntheorem spec : p.2 = 6 := sorry", ["1, 6) --", "rfl"], review, { reviewAnswers: false }],
  given_pure: ["def w : Option Nat := pure sorry\ntheorem spec : w.isSome := sorry", ["1", "rfl"], review, { reviewAnswers: false }],
  given_function: ["def w : Nat := Id.run (α := Nat → Nat) (fun n => 2 * n) sorry\ntheorem spec : w = 2 := sorry", ["1", "rfl"], review, { reviewAnswers: false }],
  given_by_constructor: ["def w : Nat → Nat × Nat := Prod.mk sorry\ntheorem spec : (w 2).2 = 2 := sorry", ["1", "rfl"], review, { reviewAnswers: false }],
  given_argument: ["def w (n : Nat) : Nat := (sorry : Nat → Nat) n\ntheorem spec : w 1 = 1 := sorry", ["id", "rfl"], review, { reviewAnswers: false }],
  open_do: ["def w : Nat := Id.run do\n  return sorry\ntheorem spec : w = 1 := sorry", ["1", "rfl"], "accepted", { reviewAnswers: false }],
  given_sibling: ["mutual\ndef a : Nat := sorry\ndef b : Nat := a + 1\nend\ntheorem spec : a < b := sorry", ["1", "by decide"], review, { reviewAnswers: false }],
  open_instance: ["structure S where\n  n : Nat\ninstance : Add S where\n  add a _ := sorry\ntheorem spec (a : S) : a + a = a := sorry", ["a", "rfl"], "accepted", { reviewAnswers: false }],
  comma_in_a_string: ["def p : String × Nat := (sorry, sorry)\ntheorem spec : p.2 = 1 := sorry", ['"a, b"', "1", "rfl"], "accepted"],
  opaque_on_a_hole: ["def n : Nat := sorry\nopaque o : Nat := match n with | 0 => 1 | _ + 1 => 2\ntheorem spec : o + n = n + o := sorry", ["match 1 with | 0 => 1 | _ + 1 => 2", "Nat.add_comm _ _"], review],
  proof_as_definition: ["def spec : 1 < 2 := sorry", ["by decide"], "accepted"],
  match_as_theorem: ["theorem spec : match 1 with | 0 => False | _ + 1 => True := sorry", ["trivial"], "accepted"],
  match_as_definition: ["def spec : match 1 with | 0 => False | _ + 1 => True := sorry", ["id trivial"], "accepted"],
  universes: ["def T.{u, v} (α : Type v) (β : Type u) : Type max u v := sorry\ntheorem spec : Nonempty (T Nat Nat) := sorry", ["α × β", "⟨(0, 0)⟩"], review],

  data_list: [value("List (Int × Option Bool)"), ["[(-1, some true), (2, none)]", "rfl"], "accepted"],
  data_long_list: [value("List Nat"), [JSON.stringify([...Array(100).keys()]), "rfl"], "accepted"],
  data_text: [value("String × Char × Array (Fin 3)"), ['("a", \'b\', #[2])', "rfl"], "accepted"],
  data_fraction: [value("Rat"), ["-1 / 3", "rfl"], "accepted"],
  data_truth: [value("Prop"), ["False", "rfl"], "accepted"],
  data_claim: [value("Prop"), ["1 < 2", "rfl"], review],
  data_forged_numeral: [value("Nat"), ["@OfNat.ofNat Nat 0 ⟨Nat.gcd 12 18⟩", "rfl"], review],
  data_own_numeral: [`instance : OfNat Bool 0 := ⟨decide (1 < 2)⟩\n${value("Bool")}`, ["0", "rfl"], review],

  lemma_between: [root, ["7\n\ntheorem step : n = 7 := rfl", "rfl"], "rejected text-after-proof"],
  hidden_sorry: [root, ["(fun _ : Nat => 7) (by stop exact 0)", "rfl"], "rejected uses-sorry"],
  theorem_commented_out: [`${root}\ntheorem also : n = 8 := sorry\ntheorem last : True := sorry`, ["7", "rfl /-", "-/", "trivial"], "rejected hole-missing"],
  choice: [root, ["Classical.choose (⟨7, rfl⟩ : ∃ k : Nat, k * k = 49)", "Classical.choose_spec (⟨7, rfl⟩ : ∃ k : Nat, k * k = 49)"], "rejected lean-error"],
  choice_allowed: [`noncomputable ${root}`, ["Classical.choose (⟨7, rfl⟩ : ∃ k : Nat, k * k = 49)", "Classical.choose_spec (⟨7, rfl⟩ : ∃ k : Nat, k * k = 49)"], review],
  choice_marked: [root, ["Classical.choose (⟨7, rfl⟩ : ∃ k : Nat, k * k = 49)", "Classical.choose_spec (⟨7, rfl⟩ : ∃ k : Nat, k * k = 49)"], "rejected not-computable", free, "noncomputable section\n"],
  gap_in_an_example: [`${root}\nexample : True := sorry`, ["7", "rfl", "trivial"], "invalid no-theorem"],
};

const entries = Object.entries(cases).map(([id, [lean, fills, expected, more, above = ""]]) => {
  const next = fills.values();
  const text = `${above}${lean.replaceAll("sorry", () => next.next().value)}\n`;
  return { id, problem: challengeProblem(id, lean, more), text, expected };
});
const repo = new TestRepo(entries.map(({ problem }) => problem));
repo.write(Object.fromEntries(entries.map(({ id, text }) => [`problems/${id}/Proof.lean`, text])));

let verdicts;
beforeAll(async () => {
  verdicts = byProblem((await repo.run(["check", "--all"])).lines);
});

test.each(entries)("$id", ({ id, expected }) => expect(outcome(verdicts[id])).toBe(expected));

test("the verdict shows each filled definition", () => {
  const path = "problems/function/Proof.lean";
  expect(verdicts.function.definitions).toEqual([
    { name: "f", text: "def f (n : Nat) : Nat :=\n  2 * n", path, line: 1, plain: false },
  ]);
  expect(verdicts.number.definitions).toMatchObject([{ name: "n", text: "def n : Nat := 7", plain: true }]);
  expect(verdicts.mutual.definitions.map(({ name }) => name)).toEqual(["a", "b"]);
});

test("findings name the hole and the remedy", () => {
  expect(messageOf(verdicts.lemma_between, "text-after-proof")).toMatch(/`have`.*maintainer can allow more/);
  expect(messageOf(verdicts.theorem_commented_out, "hole-missing")).toContain("the theorem `also`");
  expect(verdicts.hidden_sorry.findings[0].line).toBe(1);
});

describe.runIf(findPrograms("comparator").length > 0)("Comparator", () => {
  test("confirms every pass", async () => {
    const passing = entries.filter(({ expected }) => /^(accepted|needs-review)/.test(expected));
    const { lines } = await repo.run(["check", ...passing.map(({ id }) => id), "--comparator"]);
    expect(lines.map((verdict) => [verdict.problem, outcome(verdict), verdict.checkers[1]])).toEqual(
      passing.map(({ id, expected }) => [id, expected, "comparator"]),
    );
  });
});

test("unfinished work shows each goal, the other errors and Lean's suggestions, and does not pass", async () => {
  const lean = `${doubling}\ntheorem step (a b : Nat) : a ≤ a + b ∧ 1 = 2 := sorry`;
  const draft = new TestRepo([challengeProblem("p", lean)]);
  draft.write({ "problems/p/Proof.lean": lean.replace(/sorry$/, "⟨by exact?, rfl⟩") });
  const { code, lines } = await draft.run(["check", "p"]);
  expect([code, lines[0].findings.map(({ code, line, message }) => [code, line, message])]).toEqual([
    1,
    [
      ["banned-token", 2, expect.stringMatching(/n : Nat\n⊢ Nat$/)],
      ["banned-token", 5, expect.stringMatching(/n : Nat\n⊢ f n = n \+ n$/)],
      ["lean-error", 6, expect.stringContaining("1 = 2")],
      ["lean-message", 6, expect.stringContaining("Nat.le_add_right")],
    ],
  ]);
});
