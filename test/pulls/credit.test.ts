import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { rewordingOf } from "../../lib/curate/rewording.ts";
import { declaredCoauthors } from "../../lib/github/request.ts";
import { openJudge } from "../../lib/judging/open-judge.ts";
import { readLedger } from "../../lib/ledger/ledger.ts";
import { receiptSchema } from "../../lib/ledger/receipt.ts";
import { heldForKernel } from "../../lib/pulls/review.ts";
import { Git } from "../../lib/repository/git.ts";
import { codes, messageOf, outcome, outcomes, plainAnswerSyntax } from "../catalog/support.ts";
import { challengeProblem, problemOf, scratchFolder, solved, TestRepo } from "../support/repo.ts";
import { pr } from "./support.ts";

const sum = problemOf("sum", "/-- Adition. -/\ntheorem sum (a b : Nat) (h : a < b) : a ≤ b");
const proofOf = (problem, ...rest) => ({ [`problems/${problem.id}/Proof.lean`]: solved(problem, ...rest) });
const prize = { amount: 100, currency: "USD" };

async function ranking(repo) {
  const out = scratchFolder();
  await repo.run(["scoreboard", "--out", out]);
  const { solvers } = JSON.parse(readFileSync(join(out, "scoreboard.json"), "utf8"));
  return solvers.filter(({ solved }) => solved > 0).map(({ name, firstSolves }) => `${name} ${firstSolves}`);
}

test("an approved answer counts from its first receipt, for its co-authors too", async () => {
  const problem = problemOf("twice", "theorem twice : (answer(sorry) : Nat → Nat) = fun n => 2 * n", {
    lean_preamble: plainAnswerSyntax,
  });
  const repo = new TestRepo([problem], { policy: { reviews: 0 } });
  const head = repo.branch(proofOf(problem, "rfl", { answer: "fun n => 2 * n" }));
  const send = (...more) => pr(repo, head, "--record", "--co-author", "@solver-c", ...more);
  const waiting = await send("--approved-by", "solver-a");
  expect(outcome((await send("--approved-by", "Solver-C")).lines[0])).toBe("needs-review answer-needs-review");
  expect([waiting.code, outcome(waiting.lines[0])]).toEqual([1, "needs-review answer-needs-review"]);
  expect(messageOf(waiting.lines[0], "answer-given")).toBe("The answer is:\nfun n => 2 * n");
  await repo.run(["pr", "--base", "main", "--head", head, "--author", "solver-b", "--record", "--approved-by", "m"]);
  // Nor can a co-author approve once the description no longer names them.
  await pr(repo, head, "--record", "--approved-by", "solver-c");
  expect(await ranking(repo)).toEqual(["solver-b 1"]);
  const { code, lines } = await send("--approved-by", "m");
  expect([code, outcome(lines[0]), messageOf(lines[0], "approved")]).toEqual([0, "accepted", "Approved by m."]);
  expect(await ranking(repo)).toEqual(["solver-a 1", "solver-c 1", "solver-b 0"]);
});

describe("on a Lean without the known soundness fixes", () => {
  const verdictBy = (...checkers) => ({ status: "accepted", checkers, findings: [] });

  test.each([
    ["an open problem", { category: "research_open" }, "v4.33.0", ["replay", "comparator"], "needs-review"],
    ["a prize", { prize }, "v4.33.0", ["replay"], "needs-review"],
    ["an exercise", {}, "v4.33.0", ["replay"], "accepted"],
    ["a prize and a second kernel", { prize }, "v4.33.0", ["replay", "comparator", "nanoda"], "accepted"],
    ["a prize and a later Lean", { prize }, "v4.99.0", ["replay"], "accepted"],
  ])("%s", (_, more, lean, checkers, status) => {
    expect(heldForKernel(verdictBy(...checkers), { ...sum, ...more }, `leanprover/lean4:${lean}`).status).toBe(status);
  });

  test("a prize's proof waits for an approval, and a wrong one is still rejected", async () => {
    const other = problemOf("other", "theorem other : 1 = 2", { prize });
    const repo = new TestRepo([{ ...sum, prize }, other]);
    const head = repo.branch({ ...proofOf(sum, "omega"), ...proofOf(other, "rfl") });
    expect(outcomes((await pr(repo, head, "--record")).lines)).toEqual({
      other: "rejected lean-error",
      sum: "needs-review kernel-needs-review",
    });
    expect(await ranking(repo)).toEqual([]);
    const { lines } = await pr(repo, head, "--record", "--approved-by", "m");
    expect([outcomes(lines), await ranking(repo)]).toEqual([
      { other: "rejected lean-error", sum: "accepted" },
      ["solver-a 1"],
    ]);
  });
});

test("open pull requests, with a proof or a seal, survive rewordings and no other revision", async () => {
  const repo = new TestRepo([sum]);
  const head = repo.branch(proofOf(sum, "exact Nat.le_of_lt h"));
  const wrong = repo.branch(proofOf(sum, "exact h"));
  repo.write(proofOf(sum, "omega"));
  await repo.run(["seal", "sum", "--author", "solver-a"]);
  repo.git("checkout", "problems");
  const seal = repo.branch({});
  const revise = (statement) => repo.commit(TestRepo.filesOf(problemOf("sum", statement)));

  revise("/-- Order,\nreworded. -/\ntheorem sum (x y : Nat) (less : x < y) :\n    x ≤ y");
  expect((await pr(repo, head, "--record")).lines.map(outcome)).toEqual(["accepted"]);
  expect(await ranking(repo)).toEqual(["solver-a 1"]);
  expect((await pr(repo, wrong)).lines[0].findings[0]).toMatchObject({ code: "lean-error", line: 3 });
  expect((await pr(repo, seal)).lines.map(codes)).toEqual([["sealed"]]);

  revise("theorem sum (a b : Nat) (h : a < b) : a + 1 ≤ b");
  for (const stale of [head, seal])
    expect((await pr(repo, stale, "--record")).lines.map(outcome)).toEqual(["rejected stale-statement"]);
  expect(await ranking(repo)).toEqual([]);
  expect(await readLedger(new Git(repo.path), "receipts", receiptSchema)).toHaveLength(2);
});

test("a wording that only a merged branch held is no earlier revision", async () => {
  const repo = new TestRepo([sum]);
  const unread = problemOf("sum", "theorem sum (x y : Nat) (less : x < y) : x ≤ y");
  repo.git("checkout", "-q", "--detach");
  repo.commit(TestRepo.filesOf(unread));
  const start = repo.git("rev-parse", "HEAD").trim();
  const restored = repo.commit(TestRepo.filesOf(sum));
  repo.git("checkout", "-q", start);
  const head = repo.commit(proofOf(unread, "omega"));
  repo.git("checkout", "-q", "main");
  repo.git("merge", "-q", "--no-ff", "-m", "Merge", restored);
  expect((await pr(repo, head)).lines.map(outcome)).toEqual(["rejected stale-statement"]);
});

test("a proof of an earlier wording passes only if the checker finds that it asks the same", async () => {
  const judge = await openJudge(new TestRepo().path);
  const judged = async (earlier, current, submission) => {
    const [problem, standsFor] = [earlier, current].map((text) =>
      problemOf("p", text, { lean_preamble: plainAnswerSyntax }),
    );
    const attempt = { problem, standsFor, submitter: "a", proposed: true };
    return outcome(
      (await judge.judge({ ...attempt, submission: { claim: "proof", body: " rfl", ...submission } })).verdict,
    );
  };
  expect(await judged("theorem a (n : Nat) : n = n", "theorem b (m : Nat) : m = m")).toBe("accepted");
  expect(await judged("theorem a : 1 = 1", "theorem a : 1 = 2")).toBe("rejected stale-statement");
  const asking = (name, value) => `theorem ${name} : (answer(sorry) : Nat) = ${value}`;
  expect(await judged(asking("a", 1), asking("b", 1), { answer: "1" })).toBe("accepted");
  expect(await judged(asking("a", 1), asking("a", 2), { answer: "1" })).toBe("rejected stale-statement");
  const doubling = (name) => `theorem a (${name} : Nat) : (answer(sorry) : Nat) = 2 * ${name}`;
  expect(await judged(doubling("n"), doubling("n"), { answer: "2 * n" })).toBe("needs-review answer-needs-review");
  expect(await judged(doubling("n"), doubling("m"), { answer: "2 * n" })).toBe(
    "needs-review wording-needs-review answer-needs-review",
  );
  expect(await judged(doubling("n"), doubling("m"), { answer: "3 * n" })).toBe("rejected lean-error");
  judge.close();
});

test("what a problem gives of a definition is a part of its meaning", async () => {
  const judge = await openJudge(new TestRepo().path);
  const posed = (value, above = "def five := 5") =>
    challengeProblem("p", `${above}\ndef w : Nat × Nat := ${value}\ntheorem t : w.1 * w.1 = w.2 := sorry`);
  const old = posed("(sorry, five)");
  const others = [posed("sorry"), posed("(sorry, 4)"), posed("(five, sorry)"), posed("(sorry, five)", "def five := 4")];
  const keeps = async (next) => (await rewordingOf(judge, old, next, new Date().toISOString())) !== undefined;
  expect(await keeps(posed("\n  (sorry, V)", "def V := 5"))).toBe(true);
  const inHelper = (above, k) =>
    challengeProblem(
      "p",
      `${above}def f : Nat → Nat\n  | 0 => 1\n  | ${k} + 1 => f ${k} + sorry\ntheorem t : f 1 = 2 := sorry`,
    );
  expect(
    await rewordingOf(judge, inHelper("", "n"), inHelper("/-- Doc. -/\n", "m"), new Date().toISOString()),
  ).toBeDefined();
  const applied = (to) => posed(`((sorry : Nat → Nat) ${to}, five)`);
  expect(await rewordingOf(judge, applied(1), applied(0), new Date().toISOString())).toBeUndefined();
  expect(await Promise.all(others.map(keeps))).toEqual([false, false, false, false]);
  judge.close();
});

test("the signatures behind a rewording come from processes that ran no other text", async () => {
  const judge = await openJudge(new TestRepo().path, { workers: 1, warm: 8 });
  const running = (code) =>
    problemOf("sum", "theorem sum (x y : Nat) (h : x < y) : x ≤ y", { lean_preamble: `#eval ${code}` });
  const marking = running("IO.stdGenRef.set ⟨7, 7⟩");
  const wary = running('show IO Unit from do if (← IO.stdGenRef.get).s1 == 7 then throw (.userError "marked")');
  await judge.statement(marking, "one proposer");
  await expect(judge.statement(wary, "one proposer")).rejects.toThrow("marked");
  for (const [old, next] of [
    [sum, marking],
    [sum, wary],
    [marking, sum],
    [wary, sum],
  ])
    expect(await rewordingOf(judge, old, next, new Date().toISOString(), true)).toBeDefined();
  judge.close();
});

test("a held result is cleared under today's rule for reviews", async () => {
  const open = { category: "research_open", reviewAnswers: false };
  const posed = (more) => challengeProblem("p", "def f : Nat → Nat := sorry\ntheorem s : f 0 = 0 := sorry", more);
  const repo = new TestRepo([posed(open)]);
  const head = repo.branch({
    "problems/p/Proof.lean": "def f : Nat → Nat := fun n => n\ntheorem s : f 0 = 0 := rfl\n",
  });
  expect(outcome((await pr(repo, head, "--record")).lines[0])).toBe("needs-review kernel-needs-review");
  for (const [reviewAnswers, credited] of [
    [true, []],
    [false, ["solver-a 1"]],
  ]) {
    repo.commit(TestRepo.filesOf(posed({ reviewAnswers })));
    await repo.run(["reverify", "--record"]);
    expect(await ranking(repo)).toEqual(credited);
  }
});

test("an answer in an earlier wording's names replays, and only a review gives it credit", async () => {
  const more = { lean_preamble: plainAnswerSyntax, reviewAnswers: false };
  const posed = (name) => problemOf("p", `theorem t (${name} : Nat) : ${name} + ${name} = answer(sorry)`, more);
  const repo = new TestRepo([posed("a")]);
  const head = repo.branch(proofOf(posed("a"), "omega", { answer: "2 * a" }));
  repo.commit(TestRepo.filesOf({ ...posed("z"), prize }));
  expect(outcome((await pr(repo, head, "--record")).lines[0])).toBe(
    "needs-review wording-needs-review kernel-needs-review",
  );
  const receipt = join(scratchFolder(), "receipt.json");
  writeFileSync(
    receipt,
    repo.git("show", `proofgate-ledger:${repo.git("ls-tree", "-r", "--name-only", "proofgate-ledger", "receipts")}`),
  );
  expect((await repo.run(["replay", receipt])).lines).toMatchObject([{ reproduced: true }]);
  repo.commit(TestRepo.filesOf(posed("z")));
  await repo.run(["reverify", "--record"]);
  expect(await ranking(repo)).toEqual([]);
  await pr(repo, head, "--record", "--approved-by", "m");
  expect(await ranking(repo)).toEqual(["solver-a 1"]);
});

test("one run clears a held proof of an earlier wording, also on other pins", async () => {
  const files = {
    "lakefile.toml": 'name = "x"\n[[lean_lib]]\nname = "X"\n',
    "X.lean": "",
    ".gitignore": ".lake\nlake-manifest.json\n",
  };
  const repo = new TestRepo([sum], { files });
  const head = repo.branch(proofOf(sum, "omega"));
  const reworded = problemOf("sum", "theorem sum (x y : Nat) (less : x < y) : x ≤ y");
  repo.commit(TestRepo.filesOf({ ...reworded, prize }));
  expect(outcome((await pr(repo, head, "--record")).lines[0])).toBe("needs-review kernel-needs-review");
  repo.commit({ ...TestRepo.filesOf(reworded), "X.lean": "def x := 1\n" });
  await repo.run(["reverify", "--record"]);
  expect(await ranking(repo)).toEqual(["solver-a 1"]);
});

test.each([
  ["Co-authors: @a, @b-c and @d.\r\n", ["a", "b-c", "d"]],
  ["- **Coauthor:** @a\nThanks to @x\nCo-authored-by: @b", ["a", "b"]],
  ["Co-authors: none <!-- such as @a -->", []],
  ["Co-authored-by: Some One <one@example.org>, @org/team", []],
])("the description %j names the co-authors %j", (description, logins) => {
  expect(declaredCoauthors(description)).toEqual(logins);
});
