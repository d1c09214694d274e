import { spawnSync } from "node:child_process";
import { afterAll, expect, test } from "vitest";
import { AnswerJudge, judgeAnswer, leanClaimFor } from "../../lib/judging/answers.ts";
import { Answers } from "../../lib/judging/bounded-answers.ts";
import { openJudge } from "../../lib/judging/open-judge.ts";
import { answerJson } from "../../lib/problems/answers/answer.ts";
import { preambleOf } from "../../lib/problems/answers/preamble.ts";
import { numberForCondition, parseSpec } from "../../lib/problems/answers/spec.ts";
import { lean } from "../bench/measure.ts";
import { root } from "../support/repo.ts";
import { answersByPython, randomSpecs } from "./python.ts";

const [judge, engine] = await Promise.all([AnswerJudge.open(), openJudge(root)]);
afterAll(() => {
  judge.close();
  engine.close();
});

const over = (kind, expression, start, stop) => ({ kind, expression, start, stop });
const axiomsFor = (spec) => (parseSpec(spec).lanes ? ["propext"] : []);
const runLean = (input) => spawnSync(lean, ["--stdin", "--json"], { input, encoding: "utf8" });

async function expectPythonsAnswersAccepted(specs) {
  const verdicts = await Promise.all(answersByPython(specs).map((answer, index) => judge.judge(specs[index], answer)));
  for (const [index, verdict] of verdicts.entries()) {
    const axioms = axiomsFor(specs[index]);
    expect(verdict, JSON.stringify(specs[index])).toMatchObject({ status: "accepted", axioms, findings: [] });
  }
}

/** Those that can be posed. rules.test.ts checks that the others are rightly refused. */
function posed(specs, isWanted = () => true) {
  return specs.filter((written) => {
    try {
      const spec = parseSpec(written);
      return !numberForCondition(spec) && isWanted(spec);
    } catch {
      return false;
    }
  });
}

const runs = Number(process.env.ANSWERS_RUNS ?? 60);

test.each(["basic", "small"])("the kernel agrees with python3 on random %s specifications", async (family) => {
  const specs = posed(randomSpecs(family, runs * 3)).slice(0, runs);
  expect(specs).toHaveLength(runs);
  await expectPythonsAnswersAccepted(specs);
});

test("the kernel agrees with python3 on random specifications in lanes", async () => {
  const specs = posed(randomSpecs("large", runs * 2), ({ lanes }) => lanes?.steps < 40_000).slice(0, runs / 2);
  expect(specs).toHaveLength(runs / 2);
  await expectPythonsAnswersAccepted(specs);
});

test("each operation agrees with python3, point by point and in lanes", async () => {
  // biome-ignore format: a table
  const expressions = [
    "abs(x)", "min(x, y)", "max(x, -y, 3)", "gcd(x, y)", "isqrt(abs(x*y))", "is_prime(x*y + 1)", "factorial(x % 13)",
    "comb(abs(x), y % 9)", "y and x // y", "y and x % y", "x // -4", "x**(y % 5)", "(x % 3 - 1)**abs(y)", "x**3",
    "3**(x % 30)", "(-2)**(y % 9)", "0**(x % 3)",
  ];
  // The weights make each point count differently, so that two faults do not cancel.
  const specs = [9, 90].flatMap((n) =>
    expressions.map((text) => ({ kind: "sum", expression: `(${text}) * (x + 2*${n}*y)`, x: [-n, n], y: [2 - n, n] })),
  );
  expect(specs.map((spec) => !!parseSpec(spec).lanes)).toEqual(specs.map(({ x }) => x[1] === 90));
  await expectPythonsAnswersAccepted(specs);
});

test("the kernel agrees with python3 where languages differ", async () => {
  // biome-ignore format: a table
  const expressions = [
    "x // 3", "x % 3", "-x // 2", "-x**2", "(-x)**3", "x**0", "x * (x - 2) * -x", "x and x - 1", "x + 1 or -7",
    "not x == 1", "(x > 0) - (x < 0)", "-2 < x <= 2 != x", "(-2 < x) <= 0", "x * 0 - 0", "(x - 100) // 7 * x % 5",
  ];
  await expectPythonsAnswersAccepted(expressions.map((expression) => over("sequence", expression, -7, 8)));
});

test("specifications at the limits finish", async () => {
  await expectPythonsAnswersAccepted([
    { kind: "pairs", expression: "x < y", x: [-1_000_000, -999_750], y: [999_600, 1_000_000] },
    over("sequence", "x * (x % 7 - 3)", -50_000, 50_000),
    over("sum", "x // 7", -1_000_000, -900_000),
    over("minimum", "x == 19_999", -20_000, 20_000),
    over("maximum", "x < -19_990", -20_000, 20_000),
    over("sum", `x${"-x".repeat(300)}`, -3, 20),
    over("count", `${"-(".repeat(50)}x${")".repeat(50)}`, -3, 20),
    { kind: "evaluate", expression: "1 - 10**1000" },
    { kind: "evaluate", expression: "(-9)**9999 % 1000003" },
    { kind: "evaluate", expression: "(factorial(3248) + comb(9000, 4000) + isqrt(10**999)) % 1000003" },
    { kind: "evaluate", expression: "is_prime(9999999967) + (-1)**(10**30 + 1)" },
    { kind: "pairs", expression: "x*x + y*y == 325**2", x: [-500, 500], y: [-500, 500] },
  ]);
});

test.each([
  [
    "How many positive divisors has 720720?",
    { kind: "count", expression: "720720 % x == 0", start: 1, stop: 720721 },
    240,
  ],
  [
    "In how many zeros does 100! end?",
    { kind: "maximum", expression: "factorial(100) % 10**x == 0", start: 0, stop: 158 },
    24,
  ],
  [
    "What is the sum of the primes below 1000?",
    { kind: "sum", expression: "x * is_prime(x)", start: 1, stop: 1000 },
    76127,
  ],
  [
    "For which least natural n is n^2 + n + 41 composite?",
    { kind: "minimum", expression: "not is_prime(x*x + x + 41)", start: 0, stop: 1000 },
    40,
  ],
  [
    "How many right triangles have whole sides of at most 100?",
    { kind: "count", expression: "x < y and x*x + y*y == z*z", x: [1, 101], y: [1, 101], z: [1, 101] },
    52,
  ],
  [
    "How many entries in row 100 of Pascal's triangle are odd?",
    { kind: "count", expression: "comb(100, x) % 2 == 1", start: 0, stop: 101 },
    8,
  ],
  [
    "How many ordered pairs have the least common multiple 360?",
    { kind: "count", expression: "x*y // gcd(x, y) == 360", x: [1, 361], y: [1, 361] },
    105,
  ],
  [
    "What is the sum of the highest die over all throws of three?",
    { kind: "sum", expression: "max(x, y, z)", x: [1, 7], y: [1, 7], z: [1, 7] },
    1071,
  ],
  [
    "What is the sum of the digits of 2^1000?",
    { kind: "sum", expression: "2**1000 // 10**x % 10", start: 0, stop: 302 },
    1366,
  ],
])("%s", async (_, spec, answer) => {
  expect(await judge.judge(spec, answer)).toMatchObject({ status: "accepted" });
});

test.each([
  [
    { kind: "evaluate", expression: "(-3)**5 // 7 % 4 - (2 and -3) * (0 or -5)**2" },
    76,
    "459215e875e7b52e7d67cc1fc1ec0e9460ec65ec08ff4e249c9e9c317c50ae6d",
  ],
  [
    { kind: "sum", expression: "x * (x - 2) // 3", start: -7, stop: 8 },
    90,
    "e386d4a3e21c85df936861e06f9bf5f0b71e1bc8e21ecdade8e849f0078025b2",
  ],
  [
    { kind: "maximum", expression: "x*x - 14*x + 60", start: 0, stop: 20 },
    19,
    "3b978f91a2ef960babd195a9705adddb39ba0f3506f54c2256f81a340300796d",
  ],
  [
    { kind: "sequence", expression: "(-x)**3", start: -1, stop: 2 },
    [1, 0, -1],
    "a95f39a6d6b8a53885c288ec29a9f2d02458ce7578336ded7d33da02025be3bb",
  ],
  [
    { kind: "pairs", expression: "x*y == -6", x: [-2, 0], y: [0, 4] },
    { count: 1, pairs: [[-2, 3]] },
    "a38263aec718b30ace006cd6ee549fce68ab44968fd5b99ecafcb2b53e232d5f",
  ],
])("%j has the signature that release 0.1.0 put in receipts", async (spec, answer, signature) => {
  const submission = { claim: "answer", body: JSON.stringify(answer) };
  const { verdict } = await engine.judge({ problem: { id: "p", kind: "answer", spec }, submission, submitter: "a" });
  expect(verdict).toMatchObject({ status: "accepted", axioms: [], signature });
});

const congruence = over("minimum", "x%7 == 3 and x%5 == 2", 0, 100);
const relation = { kind: "pairs", expression: "x < y and x+y == 4", x: [0, 5], y: [0, 5] };
const listing = (count, ...pairs) => ({ count, pairs });

/** A specification, its right answer, then wrong ones. */
// biome-ignore format: a table
const table = [
  [{ kind: "evaluate", expression: "2**100 % 7" }, 2, -2, 9],
  [{ kind: "evaluate", expression: "2**64 + 1" }, 2n ** 64n + 1n, 2n ** 64n],
  [over("count", "x%3 == 0", 1, 100), 33, 34, -33],
  [over("sum", "x", -5, 2), -14, 14, 0],
  [over("sum", "x", 3, 3), 0, 3],
  [congruence, 17, 52, 16, -18, "none"],
  [{ ...congruence, kind: "maximum" }, 87, 52, 122],
  [{ ...congruence, stop: 17 }, "none", 17],
  [relation, listing(2, [1, 3], [0, 4]), listing(1, [0, 4]), listing(3, [0, 4], [1, 3]), listing(2, [4, 0], [3, 1]),
    listing(3, [0, 4], [1, 3], [1, 3]), listing(2, [0, 4], [0, 8]), listing(3, [0, 4], [1, 3], [2, 2])],
  // These three are checked in lanes.
  [over("count", "x%3 == 0", 1, 200_000), 66_666, 66_667],
  [over("minimum", "isqrt(x) >= 95", 0, 20_000), 9025, 9024, 9026, "none"],
  [{ ...relation, expression: "abs(x*y) == 14_161", x: [0, 200], y: [0, 200] }, listing(1, [119, 119]), listing(0),
    listing(1, [119, 118]), listing(2, [0, 0], [119, 119])],
  // The last two have the same digits as the right answer, once carried or padded.
  [over("sequence", "x*x", 0, 4), [0, 1, 4, 9], [0, 1, 9, 4], [0, 1, 4, 9, 16], [0, 1, 4, -9], [0, 0, 104, 9], [1, 4, 9]],
];

test.each(table)("%j accepts its answer and rejects the others", async (spec, right, ...wrong) => {
  const [accepted, ...rejected] = await Promise.all([right, ...wrong].map((answer) => judge.judge(spec, answer)));
  const evidence = { checkers: ["replay"], axioms: axiomsFor(spec), spec: parseSpec(spec).digest, claim: "answer" };
  expect(accepted).toMatchObject({ ...evidence, status: "accepted" });
  expect(accepted.established).toContain(spec.expression);
  for (const verdict of rejected) {
    expect(verdict).toMatchObject({ ...evidence, status: "rejected", findings: [{ code: "wrong-answer" }] });
    expect(verdict.established).toContain("is not");
  }
});

test("plain Lean proves the claim shown for a right answer, and finds it false for a wrong one", () => {
  const claims = table.flatMap(([spec, ...answers]) =>
    answers.map((answer, index) => ({ right: index === 0, lean: leanClaimFor({ spec, answer: answerJson(answer) }) })),
  );
  const file = claims.map((claim, index) => `namespace N${index}\n${claim.lean}end N${index}\n`).join("");
  const refuted = runLean(file)
    .stdout.trim()
    .split("\n")
    .map((line) => {
      const { pos, data } = JSON.parse(line);
      expect(data).toMatch(/is false/);
      return file.split("\n", pos.line).filter((written) => written.startsWith("namespace")).length - 1;
    });
  expect(refuted).toEqual(claims.flatMap(({ right }, index) => (right ? [] : [index])));
});

test("Lean proves that `sum` adds each term once", () => {
  const proof = `
theorem loop_succ (f n) : loop f (n + 1) = loop f n + f n := rfl
theorem loop_add (f : Nat → Nat) (a b) : loop f (a + b) = loop f a + loop (fun k => f (a + k)) b := by
  induction b with
  | zero => rfl
  | succ b ih => rw [← Nat.add_assoc, loop_succ, loop_succ, ih, Nat.add_assoc]
theorem loop_eq (f n) : loop f n = ((List.range n).map f).sum := by
  induction n with
  | zero => rfl
  | succ n ih => simp [loop_succ, List.range_succ, ih]
theorem runs (f s n) : loop (fun k => run f (s + k * 16)) n = loop (fun k => f (s + k)) (n * 16) := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [loop_succ, ih, Nat.succ_mul, loop_add]
    have zero (g) : loop g 0 = 0 := rfl
    simp only [run, loop_succ, zero, Nat.add_eq, Nat.add_assoc, Nat.zero_add]
theorem sum_eq (f s n) : sum f s n = ((List.range n).map fun k => f (s + k)).sum := by
  show loop (fun k => run f (s + k * 16)) (n / 16) + loop (fun k => f (s + n / 16 * 16 + k)) (n % 16) = _
  rw [runs, ← loop_eq]
  conv => rhs; rw [← Nat.div_add_mod' n 16, loop_add]
  simp only [Nat.add_assoc]
`;
  expect(runLean(preambleOf(parseSpec(congruence)) + proof)).toMatchObject({ status: 0, stdout: "" });
});

/** Bounded answers on the real engine, with the text of each generated file passed through `alter`. */
function watched(alter = (text) => text) {
  const attempts = [];
  const altered = (module) => ({ ...module, text: alter(module.text) });
  const prove = (challenge, solution) => {
    attempts.push(solution.main.text);
    const posed = { ...challenge, module: altered(challenge.module) };
    return engine.verify(posed, { ...solution, main: altered(solution.main) });
  };
  const answers = new Answers(prove, { ...engine.options.policy, axioms: [] }, false);
  const ask = (spec, body) => answers.judge({ id: "p", kind: "answer", spec }, { claim: "answer", body });
  return { attempts, ask };
}

test("a policy that permits no axiom does not stop a claim in lanes", async () => {
  const { verdict } = await watched().ask(over("count", "x%2 == 0", 0, 200_000), "100000");
  expect(verdict).toMatchObject({ status: "accepted", axioms: ["propext"] });
});

const secretive = over("sum", "x*x", 0, 30_000);
const secret = "8999550005000";

test("the kernel works once for many answers, and a rejection gives nothing away", async () => {
  const { attempts, ask } = watched();
  const wrong = await Promise.all(["1", "2", "3"].map((body) => ask(secretive, body)));
  const right = await ask(secretive, secret);
  expect([...wrong, right].map(({ verdict }) => verdict.status)).toEqual([...Array(3).fill("rejected"), "accepted"]);
  expect(attempts).toHaveLength(1);
  const subtotals = [...attempts[0].matchAll(/= (\d{6,})/g)].map((match) => match[1]);
  expect(subtotals.length).toBeGreaterThan(1);
  for (const clue of [secret, right.verdict.signature, ...subtotals]) expect(JSON.stringify(wrong)).not.toContain(clue);
  expect(JSON.stringify(right.verdict)).not.toContain(secret);
});

test("if the kernel refuses our own working, that is an error for everyone, and is tried again", async () => {
  const { attempts, ask } = watched((text) => text.replace("(mul x x)", "(add x x)"));
  for (const body of [secret, "1"]) {
    const { verdict } = await ask(secretive, body);
    expect(verdict).toMatchObject({ status: "error", stage: "replay", findings: [{ code: "claim-refused" }] });
    expect(verdict.established).toBeUndefined();
  }
  expect(attempts).toHaveLength(2);
});

test("a time limit makes a wrong answer exhausted, not rejected", async () => {
  const spec = over("count", `(x + 10**99)**14 % 7${"+x".repeat(40)} > 0`, 1, 100_000);
  const problem = { id: "p", kind: "answer", spec, limits: { seconds: 0.5 } };
  const { verdict } = await engine.judge({ problem, submission: { claim: "answer", body: "1" }, submitter: "a" });
  expect(verdict).toMatchObject({ status: "exhausted", findings: [{ code: "time-limit" }] });
});

test("the library call refuses a number that has lost digits", async () => {
  const spec = { kind: "evaluate", expression: "2**60" };
  expect(await judgeAnswer(spec, 2 ** 60)).toMatchObject({ status: "invalid" });
  expect(await judgeAnswer(spec, 2n ** 60n)).toMatchObject({ status: "accepted" });
});
