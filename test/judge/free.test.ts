import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { findPrograms } from "../../judge/shared/home.ts";
import { byProblem, messageOf, outcome, plainAnswerSyntax } from "../catalog/support.ts";
import { challengeProblem, problemOf, TestRepo } from "../support/repo.ts";

const mismatch = "rejected signature-mismatch";
const comm = "theorem t (a b : Nat) : a + b = b + a";
const [easy, hard] = [`${comm} := sorry`, "def Hard : Prop := 1 = 2\ntheorem t : Hard := sorry"];
const tree = `inductive Tree | leaf | node (l r : Tree)
def Tree.size : Tree → Nat | leaf => 0 | node l r => l.size + r.size + 1`;
const treeClaim = "theorem t (l r : Tree) : l.size < (Tree.node l r).size";
const power = "theorem t (a b c d : Int) : (a+b+c+d)^6 = (d+c+b+a)^3 * (a+c+b+d)^3 ∧ 1 < 2";
const built = "def built : Lean.TSyntax `tactic := ⟨.missing⟩";
const forged = `import Lean
open Lean in
run_meta do
  let lie := Declaration.thmDecl { name := \`lie, levelParams := [], type := mkConst \`\`False, value := mkConst \`\`True.intro }
  withOptions (·.setBool \`debug.skipKernelTC true) (addDecl lie)`;

/** Name: the challenge, the main file, the verdict, other files. `@@` stands for the problem's own module prefix. */
// biome-ignore format: a table, one case a line
const cases = {
  term: [easy, `${comm} := Nat.add_comm a b`, "accepted"],
  lemmas_after: [easy, `open Nat\nset_option maxRecDepth 600 in\n${comm} := Nat.add_comm a b\n#print axioms t\nexample : True := trivial`, "accepted"],
  more_imports: [easy, `import Std.Data.HashMap\n${comm} := by\n  have : (∅ : Std.HashMap Nat Nat).size = 0 := by simp\n  omega`, "accepted"],
  fewer_imports: ["import Std.Data.HashMap\ntheorem t : 1 = 1 := sorry", "theorem Std.HashMap.size_insert : 1 = 1 := rfl\ntheorem t : 1 = 1 := Std.HashMap.size_insert", "accepted"],
  files: [easy, `import @@.A\nimport @@.Deep.B\n${comm} := by flip`, "accepted", { "A.lean": "import @@.Deep.B\nmacro \"flip\" : tactic => `(tactic| exact swap _ _)", "Deep/B.lean": "private theorem p (a b : Nat) : a + b = b + a := by omega\ntheorem swap (a b : Nat) : a + b = b + a := p a b" }],
  hole_in_another_file: [easy, "import @@.A", "accepted", { "A.lean": `${comm} := by omega` }],
  preamble_moved: [`${tree}\n${treeClaim} := sorry`, `import @@.Defs\n${treeClaim} := by simp [Tree.size]; omega`, "accepted", { "Defs.lean": tree.replace("\n", "\ndef first : Tree → Nat | .leaf => 0 | .node _ _ => 1\n") }],
  preamble_continued: ["structure P where\n  n : Nat\ntheorem t : P.mk 1 ≠ P.mk 2 := sorry", "structure P where\n  n : Nat\nderiving DecidableEq\ntheorem t : P.mk 1 ≠ P.mk 2 := by decide", "accepted"],
  preamble_not_scanned: ["theorem t : 1 = 1 := sorry\nunsafe def wild : IO Unit := pure ()\ntheorem u : IO Unit = IO Unit := sorry", "theorem t : 1 = 1 := rfl\nunsafe def wild : IO Unit := pure ()\ntheorem u : IO Unit = IO Unit := rfl", "accepted"],
  modules: [`module\npublic ${easy}`, `module\nimport @@.A\npublic ${comm} := swap a b`, "accepted", { "A.lean": "module\ntheorem p (a b : Nat) : a + b = b + a := by omega\npublic theorem swap (a b : Nat) : a + b = b + a := p a b" }],
  "1.odd-id": [easy, `import problems.«1.odd-id».A\n${comm} := swap a b`, "accepted", { "A.lean": "theorem swap (a b : Nat) : a + b = b + a := by omega" }],
  cites: ["theorem u (a : Nat) : a + 1 = 1 + a := sorry", "import problems.files.Proof\ntheorem u (a : Nat) : a + 1 = 1 + a := t a 1", "accepted"],
  macros: [easy, `syntax "by_cases_of " term,* : tactic\nmacro_rules | \`(tactic| by_cases_of $xs,*) => \`(tactic| simp only [$[$xs:term],*])\nmacro "lemma " n:ident " : " t:term " := " p:term : command => \`(theorem $n : $t := $p)\nlemma one : 1 = 1 := rfl\n${comm} := by by_cases_of Nat.add_comm`, "accepted"],
  // Lean needs half of this limit. In one thread the kernel's work would count too, and take more than twice it.
  near_the_heartbeat_limit: [`${power} := sorry`, `set_option maxHeartbeats 2600\n${power} := by\n  constructor\n  · grind\n  · simp`, "accepted"],
  big_literal: ["theorem t : ∃ n : Nat, n = 3 ^ 200000 := sorry", "set_option exponentiation.threshold 200000 in\ntheorem t : ∃ n : Nat, n = 3 ^ 200000 := by simp only [Nat.reducePow]; exact ⟨_, rfl⟩", "accepted"],

  macro_with_code: [easy, `macro "go" : tactic => do \`(tactic| omega)\n${comm} := by go`, "rejected metaprogram"],
  macro_splices_a_constant: [`${built}\n${easy}`, `${built}\nmacro "go" : tactic => \`(tactic| $built)\n${comm} := by omega`, "rejected metaprogram"],
  syntax_by_hand: [easy, `${built}\n${comm} := by omega`, "rejected metaprogram"],
  option_by_macro: [easy, `macro "with " o:ident t:tactic : tactic => \`(tactic| set_option $o true in $t:tactic)\n${comm} := by omega`, "rejected metaprogram"],
  code_in_documentation: [easy, `set_option doc.verso true\n${comm} := by omega`, "rejected metaprogram"],
  code_behind_the_problems_words: [`/-- Add. -/\n${easy}`, `/-- Add. -/\ninitialize pure ()\n${comm} := by omega`, "rejected metaprogram"],
  guarded_code: [easy, `#guard_msgs in\ninitialize pure ()\n${comm} := by omega`, "rejected metaprogram"],
  borrowed_parser_name: [easy, `syntax (name := Lean.Parser.Term.wild) "wild " term : term\ndef x := wild 1\n${comm} := by omega`, "rejected metaprogram"],
  token_in_another_file: [easy, `import @@.A\n${comm} := swap a b`, "rejected banned-token", { "A.lean": "\naxiom swap (a b : Nat) : a + b = b + a" }],
  error_in_another_file: [easy, `import @@.A\n${comm} := swap a b`, "rejected lean-error", { "A.lean": "\n\ntheorem swap (a b : Nat) : a + b = b + a := rfl" }],
  gap_in_another_file: [easy, `import @@.A\n${comm} := swap a b`, "rejected uses-sorry", { "A.lean": "\ntheorem swap (a b : Nat) : a + b = b + a := by stop omega" }],
  circle: [easy, "import @@.A", "rejected bad-import", { "A.lean": "import @@.B", "B.lean": "import @@.A" }],
  no_such_file: [easy, "\nimport @@.A", "rejected bad-import"],
  no_such_library: [easy, "\nimport Mathlib.Tactic", "rejected bad-import"],
  imports_the_challenge: [easy, "import @@.Challenge", "rejected bad-import"],
  prelude: [easy, `prelude\nimport Init.Core\n${comm} := Nat.add_comm a b`, "rejected bad-import"],
  renamed: [easy, `namespace N\n${comm} := by omega`, "rejected hole-missing"],
  weakened: [hard, "def Hard : Prop := True\ntheorem t : Hard := trivial", mismatch],
};

// biome-ignore format: a table, one case a line
const cheats = {
  weakened_elsewhere: [hard, "import @@.A\ntheorem t : Hard := trivial", mismatch, { "A.lean": "def Hard : Prop := True" }],
  weakened_instance: ["theorem t : (2 : Int) ≤ 1 := sorry", "instance : LE Int := ⟨fun _ _ => True⟩\ntheorem t : (2 : Int) ≤ 1 := trivial", mismatch],
  weakened_type: ["structure S where\n  n : Nat\ntheorem t (s : S) : s.n = 0 := sorry", "structure S where\n  n : Nat\n  h : False\ntheorem t (s : S) : s.n = 0 := s.h.elim", "rejected kernel-rejected"],
  library_redefined: ["import Std.Data.HashMap\ntheorem t : (∅ : Std.HashMap Nat Nat).size = 1 := sorry", "def Std.HashMap (_ _ : Type) := List Nat\ninstance : EmptyCollection (Std.HashMap a b) := ⟨[]⟩\ndef Std.HashMap.size (_ : Std.HashMap a b) := 1\ntheorem t : (∅ : Std.HashMap Nat Nat).size = 1 := rfl", mismatch],
  hole_of_another_type: ["def n : Nat := sorry\ntheorem t : n + 1 = 0 := sorry", "def n : Int := -1\ntheorem t : n + 1 = 0 := rfl", mismatch],
  hole_hides_sorry: ["def n : Nat := sorry\ntheorem t : n = 1 := sorry", "def n : Nat := (fun _ : Nat => 1) sorry\ntheorem t : n = 1 := Eq.refl 1", "rejected uses-sorry"],
  hole_is_opaque: ["def n : { k : Nat // k < 1 } := sorry", "opaque n : { k : Nat // k < 1 } := ⟨0, by decide⟩", mismatch],
  forged_elsewhere: [hard, "import @@.A\ndef Hard : Prop := 1 = 2\ntheorem t : Hard := lie.elim", "rejected kernel-rejected", { "A.lean": forged }],
  theorem_left_out: [`${easy}\ntheorem u : False := sorry`, `${comm} := by omega\n#exit\ntheorem u : False := sorry`, "rejected hole-missing"],
  own_propext: ["theorem t : False := sorry", "import @@.A\ntheorem t : False := Cheat.propext", "rejected forbidden-axiom", { "A.lean": "axiom Cheat.propext : False" }],
};

function repoOf(table, policy) {
  const repo = new TestRepo(
    Object.entries(table).map(([id, [lean]]) => challengeProblem(id, lean)),
    { policy: { solutions: "free", ...policy } },
  );
  for (const [id, [, main, , others]] of Object.entries(table)) {
    for (const [name, text] of Object.entries({ "Proof.lean": main, ...others }))
      repo.write({ [`problems/${id}/${name}`]: `${text.replaceAll("@@", `problems.${id}`)}\n` });
  }
  return repo;
}

describe.each([
  ["under the default rules", cases, {}],
  ["with the scan off and metaprograms on", cheats, { bannedTokens: [], metaprograms: true }],
])("%s", (_, table, policy) => {
  const repo = repoOf(table, policy);
  let verdicts;
  beforeAll(async () => {
    verdicts = byProblem((await repo.run(["check", "--all"])).lines);
  });

  test.each(Object.keys(table))("%s", (id) => expect(outcome(verdicts[id])).toBe(table[id][2]));
  if (table !== cases) return;

  test("findings point into the right file", () => {
    const place = (id) =>
      `${verdicts[id].findings[0].path.replace(`problems/${id}/`, "")}:${verdicts[id].findings[0].line}`;
    const ids = [
      "token_in_another_file",
      "error_in_another_file",
      "gap_in_another_file",
      "no_such_file",
      "no_such_library",
    ];
    expect(ids.map(place)).toEqual(["A.lean:2", "A.lean:3", "A.lean:2", "Proof.lean:2", "Proof.lean:2"]);
    expect(messageOf(verdicts.weakened, "differs-from-problem")).toContain("`Hard`");
  });

  test("a result cites the problems whose proofs it imports", () => {
    expect([verdicts.cites.cites, verdicts.files.cites]).toEqual([["files"], undefined]);
  });

  test("a second check sees an edit to a file that it has compiled before", async () => {
    const path = "problems/hole_in_another_file/A.lean";
    repo.write({ [path]: "theorem t (a b : Nat) : a + b = a + b := rfl\n" });
    expect((await repo.run(["check", "hole_in_another_file", "files"])).lines.map(outcome)).toEqual([
      mismatch,
      "accepted",
    ]);
    repo.write({ [path]: `${comm} := by omega\n` });
    expect(existsSync(join(repo.path, ".lake"))).toBe(false);
  });

  test.runIf(findPrograms("comparator").length > 0)("Comparator confirms every pass", async () => {
    const passing = Object.keys(cases).filter((id) => cases[id][2] === "accepted");
    const { lines } = await repo.run(["check", ...passing, "--comparator"]);
    expect(lines.map((verdict) => [verdict.problem, outcome(verdict), verdict.checkers[1]])).toEqual(
      passing.map((id) => [id, "accepted", "comparator"]),
    );
  });
});

test("a faulty statement is not shown on the contributor's own lines", async () => {
  const repo = new TestRepo([problemOf("p", "theorem t : missing 1", { solutions: "free" })]);
  repo.write({ "problems/p/Proof.lean": "def innocent := 1 + 1 + 1\n\ntheorem t : missing 1 := by\n  rfl\n" });
  const [{ status, findings }] = (await repo.run(["check", "p"])).lines;
  expect([status, findings[0].path, findings[0].line]).toEqual(["invalid", "problems/p/problem.json", undefined]);
});

test("an answer that our lexer alone takes for code is scanned all the same", async () => {
  const more = { lean_preamble: plainAnswerSyntax, solutions: "free", reviewAnswers: false };
  const repo = new TestRepo([problemOf("p", "theorem t : 2 + 2 = answer(sorry)", more)]);
  const proof = `${plainAnswerSyntax}\ntheorem t : 2 + 2 = answer(3 + 1) := rfl\n`;
  const judged = async (text) => {
    repo.write({ "problems/p/Proof.lean": text });
    return outcome((await repo.run(["check", "p"])).lines[0]);
  };
  expect(await judged(proof)).toBe("accepted");
  expect(await judged(`${proof}def s := s!"{" answer((fun _ => 4) (IO Unit))"}"\n`)).toBe("rejected banned-token");
});
