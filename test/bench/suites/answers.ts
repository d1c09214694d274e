import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { answersByPython } from "../../answers/python.ts";
import { scratchFolder, TestRepo } from "../../support/repo.ts";
import { lean, measure, measureProofgate } from "../measure.ts";

/** The same predicate as a specification and as one would write it in Lean, with constants that the seed picks. */
function predicates(seed) {
  const [a, b, c] = fc.sample(fc.integer({ min: 3, max: 97 }), { seed, numRuns: 3, unbiased: true });
  return [
    [`x % ${a} == 0`, `x % ${a} == 0`],
    [`(x*x - ${a}*x) % ${b} < 2 or x // ${c} % 5 == 1`, `(x*x - ${a}*x) % ${b} < 2 || x / ${c} % 5 == 1`],
  ];
}

/** The least of a few runs, taken in turn, so that a busy moment does not fall on one side alone. */
async function best(rounds, runs) {
  const seconds = runs.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < rounds; round++) {
    for (const [index, run] of runs.entries()) seconds[index] = Math.min(seconds[index], (await run()).seconds);
  }
  return seconds;
}

/** Throws unless the first answer is accepted and the others are rejected. */
async function judged(spec, answers, memory = false) {
  const input = answers.map((answer) => JSON.stringify({ spec, answer })).join("\n");
  const run = await measureProofgate(["answer", "--json"], { input, memory });
  const statuses = run.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).status);
  const wanted = answers.map((_, index) => (index === 0 ? "accepted" : "rejected"));
  if (String(statuses) !== String(wanted)) throw new Error(`Unexpected verdicts: ${statuses}`);
  return run;
}

async function againstNativeDecide([expression, inLean], points, report) {
  const spec = { kind: "count", expression, start: 0, stop: points };
  const [right] = answersByPython([spec]).map(Number);
  const file = join(scratchFolder(), "Native.lean");
  const count = `(List.range ${points}).countP (fun (n : Nat) => let x : Int := n; ${inLean})`;
  writeFileSync(file, `theorem native : ${count} = ${right} := by native_decide\n`);
  const repo = new TestRepo([{ id: "p", kind: "answer", spec }]);
  repo.write({ "problems/p/answer.json": right });
  const many = Array.from({ length: 64 }, (_, index) => right + index);
  const [native, one, checked, batch] = await best(points > 10_000 ? 2 : 5, [
    () => measure(lean, [file]),
    () => judged(spec, [right]),
    () => measureProofgate(["check", "p", "--repo", repo.path]),
    () => judged(spec, many),
  ]);
  const work = `\`${expression}\` on ${points} points`;
  const slower = (seconds) =>
    `${(seconds / native).toFixed(1)}× the time of \`native_decide\` (${seconds.toFixed(2)} s)`;
  report(`${work}: one answer`, slower(one));
  report(`${work}: one answer through \`check\``, slower(checked));
  report(`${work}: 64 answers`, `${((64 * native) / batch).toFixed(0)}× faster than 64 runs (${batch.toFixed(2)} s)`);
}

async function longAnswers(name, specOf, report) {
  const specs = [10_000, 100_000].map(specOf);
  const answers = answersByPython(specs);
  const [usual, full] = await best(
    1,
    specs.map((spec, index) => () => judged(spec, [answers[index]])),
  );
  const { peakMB } = await judged(specs[1], [answers[1]], true);
  const growth = `${(full / usual).toFixed(1)}× the time of 10,000`;
  report(`100,000 ${name}`, `${growth} (${full.toFixed(1)} s, ${Math.round(peakMB)} MB)`);
}

export default async ({ seed, report }) => {
  await judged({ kind: "evaluate", expression: "1" }, [1]);
  for (const points of [10_000, 100_000]) {
    for (const predicate of predicates(seed)) await againstNativeDecide(predicate, points, report);
  }
  await longAnswers(
    "pairs",
    (size) => ({ kind: "pairs", expression: "x < y", x: [-250, 0], y: [0, size / 250] }),
    report,
  );
  await longAnswers("terms", (stop) => ({ kind: "sequence", expression: `x*x - ${seed}`, start: 0, stop }), report);
};
