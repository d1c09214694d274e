import { readdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import pLimit from "p-limit";
import { modelServer } from "../../evaluation/model-server.ts";
import { fence, jsonLines } from "../../evaluation/replies.ts";
import { problemOf, scratchFolder, solved, TestRepo } from "../../support/repo.ts";
import { lean, measure, measureProofgate } from "../measure.ts";

const samples = 32;
const tactics = ["omega", "grind", "simp", "simp_all <;> omega", "rfl", "exact Nat.le_refl _", "decide", "sorry"];
const families = [
  (a, b) => `(x y : Nat) (h : x + ${a} ≤ y) : x < y + ${b}`,
  (a, b) => `(x y : Int) (h : ${a} * x = y) : y + ${b} * x = ${a + b} * x`,
  (a, b) => `(l : List Nat) : (l ++ [${a}, ${b}]).reverse.length = l.length + 2`,
  (a, b) => `(x : Nat) : (x * ${a} + ${b}) % ${a} = ${b % a}`,
];

/** No two attempts are equal, so none is spared by another's verdict. */
function workload(seed, count) {
  const number = fc.integer({ min: 2, max: 99 });
  const drawn = fc.tuple(
    number,
    number,
    fc.array(fc.constantFrom(...tactics), { minLength: samples, maxLength: samples }),
  );
  return fc.sample(drawn, { seed, numRuns: count }).map(([a, b, chosen], index) => ({
    problem: problemOf(`p${index}`, `theorem p${index} ${families[index % families.length](a, b)}`),
    bodies: chosen.map((tactic, sample) => `have h${sample} : True := trivial\n  ${tactic}`),
  }));
}

async function evalJudge(repo, lines, options = {}) {
  const out = scratchFolder();
  writeFileSync(join(out, "in.jsonl"), jsonLines(lines));
  const args = ["eval", "judge", "--responses", join(out, "in.jsonl"), "--model", "m", "--out", out];
  return { out, ...(await measureProofgate([...args, "--repo", repo.path, "--json"], options)) };
}

/** Seconds for each attempt, with every core busy. */
async function plainLean(work) {
  const folder = scratchFolder();
  const files = work.flatMap(({ problem, bodies }) => bodies.slice(0, 3).map((body) => solved(problem, body)));
  const started = performance.now();
  await pLimit(availableParallelism()).map(files, (file, index) => {
    writeFileSync(join(folder, `${index}.lean`), file);
    return measure(lean, [join(folder, `${index}.lean`)], { codes: [0, 1] });
  });
  return (performance.now() - started) / 1000 / files.length;
}

const replyOf = (problem, body) => `Here is a proof.\n${fence(solved(problem, body))}\nThat closes the goal.`;

export default async ({ seed, report }) => {
  const [first] = workload(seed, 1);
  const small = new TestRepo([first.problem]);
  const { out } = await evalJudge(small, [{ id: "p0", response: "omega" }]);

  for (const count of [8, 80]) {
    const work = workload(seed + count, count);
    const lines = work.flatMap(({ problem, bodies }) =>
      bodies.map((body) => ({ id: problem.id, response: replyOf(problem, body) })),
    );
    const plain = await plainLean(work.slice(0, 8));
    const { seconds, stdout } = await evalJudge(new TestRepo(work.map(({ problem }) => problem)), lines);
    const accepted = stdout.match(/"status":"accepted"/g)?.length ?? 0;
    report(
      `eval judge, ${samples} attempts at each of ${count} new problems (${accepted} accepted)`,
      `${((plain * lines.length) / seconds).toFixed(1)} times the throughput of plain lean; ${(lines.length / seconds).toFixed(0)} a second`,
    );
  }

  const long = { id: "p0", response: `<think>${"Let us try ∀ x, x + 0 = x again.\n".repeat(600)}</think>\nI give up.` };
  const costs = [];
  for (const count of [1000, 10_000]) costs.push(await evalJudge(small, Array(count).fill(long), { memory: true }));
  report(
    "eval judge, 10,000 against 1,000 replies of 20 KB that need no Lean",
    `${(costs[1].seconds / costs[0].seconds).toFixed(1)} times the time; ${(costs[1].peakMB / costs[0].peakMB).toFixed(1)} times the memory`,
  );

  const transcript = join(out, "transcripts", readdirSync(join(out, "transcripts"))[0]);
  writeFileSync(join(out, "one.lean"), solved(first.problem, "omega"));
  const replayed = await measureProofgate(["replay", transcript, "--repo", small.path]);
  const compiled = await measure(lean, [join(out, "one.lean")]);
  report(
    "replay of one transcript",
    `${(replayed.seconds / compiled.seconds).toFixed(1)} times the time of plain lean`,
  );

  const server = await modelServer(() => ({ text: "omega" }));
  const ask = (k) =>
    measureProofgate(
      ["eval", "run", "--base-url", server.url, "--model", "m", "-k", k, "--no-judge", "--out", scratchFolder()],
      { cwd: small.path, env: { OPENAI_API_KEY: "dummy-key" } },
    );
  const [few, many] = [await ask("100"), await ask("1000")];
  server.close();
  report(
    "eval run on loopback, 1,000 against 100 samples",
    `${(many.seconds / few.seconds).toFixed(1)} times the time`,
  );
};
