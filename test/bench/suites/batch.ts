import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { emptyCache } from "../../support/machine.ts";
import { jsonLines, scratchFolder, TestRepo } from "../../support/repo.ts";
import { plainLean, proofFile } from "../baselines.ts";
import { geometricMean, measureProofgate } from "../measure.ts";
import { smallProofs, variant } from "../workloads.ts";

const workers = 2;
const attemptsEach = 32;

/** One attempt in four is wrong. */
function attemptsAt(workloads, offset) {
  return workloads.flatMap(({ problem, body }) =>
    Array.from({ length: attemptsEach }, (_, index) => {
      const wrong = index % 4 === 3;
      return { problem, wrong, body: variant(body, offset + index, wrong) };
    }),
  );
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * The seconds of a whole run for each attempt at each problem. `spent` pairs a problem with the time that a worker
 * was on one attempt. What is left of the run, such as start-up and idling, is shared equally.
 */
function secondsByProblem(spent, seconds) {
  const rest = (seconds - sum(spent.map(([, time]) => time)) / workers) / spent.length;
  const ids = [...new Set(spent.map(([id]) => id))].sort();
  return ids.map((id) => {
    const times = spent.filter(([problem]) => problem === id).map(([, time]) => time);
    return sum(times) / times.length / workers + rest;
  });
}

async function withProofgate(repo, attempts, env) {
  const [responses, journal] = ["responses.jsonl", "journal.jsonl"].map((name) => join(scratchFolder(), name));
  const line = ({ problem, body }) =>
    `${JSON.stringify({ id: problem.id, response: `\`\`\`lean\nby${body}\n\`\`\`` })}\n`;
  writeFileSync(responses, attempts.map(line).join(""));
  const args = ["eval", "judge", "--responses", responses, "--model", "bench", "--out", scratchFolder()];
  const { seconds, stdout } = await measureProofgate(
    [...args, "--repo", repo.path, "--workers", `${workers}`, "--journal", journal, "--json"],
    { env },
  );
  const statuses = jsonLines(stdout).map(({ status }) => status);
  if (statuses.join() !== attempts.map(({ wrong }) => (wrong ? "rejected" : "accepted")).join())
    throw new Error("A verdict is wrong.");
  const verdicts = jsonLines(readFileSync(journal, "utf8")).map(({ verdict }) => verdict);
  if (verdicts.length !== attempts.length) throw new Error("An attempt was not judged by itself.");
  const spent = verdicts.map(({ problem, timings }) => [problem, sum(timings.map(({ ms }) => ms)) / 1000]);
  return secondsByProblem(spent, seconds);
}

/** Plain `lean` keeps nothing between runs, so four attempts at each problem stand for all of them. */
async function withLean(attempts) {
  const sample = attempts
    .filter((_, index) => index % attemptsEach < 4)
    .map(({ problem, body, wrong }) => ({ id: problem.id, path: proofFile(problem, body), codes: [wrong ? 1 : 0] }));
  // It would otherwise pay alone for reading the libraries from disk.
  await pLimit(workers).map(sample, ({ path, codes }, index) => index % 4 === 0 && plainLean(path, { codes }));
  const started = performance.now();
  const spent = await pLimit(workers).map(sample, async ({ id, path, codes }) => [
    id,
    (await plainLean(path, { codes })).seconds,
  ]);
  return secondsByProblem(spent, (performance.now() - started) / 1000);
}

export default async ({ seed, report }) => {
  for (const count of [12, 120]) {
    const workloads = smallProofs(seed, count);
    const repo = new TestRepo(workloads.map(({ problem }) => problem));
    const env = { PROOFGATE_CACHE: emptyCache() };
    const lean = await withLean(attemptsAt(workloads, 0));
    for (const [state, offset] of [
      ["never seen", 0],
      ["seen before", 100],
    ]) {
      const ours = await withProofgate(repo, attemptsAt(workloads, offset), env);
      const [mean, total] = [geometricMean(lean) / geometricMean(ours), sum(lean) / sum(ours)];
      const rates = [ours, lean].map((seconds) => (seconds.length / sum(seconds)).toFixed(1)).join(" to ");
      report(
        `${attemptsEach} attempts at each of ${workloads.length} problems, ${state}`,
        `${mean.toFixed(1)}x the throughput of ${workers} plain \`lean\` loops as a geometric mean, ` +
          `${total.toFixed(1)}x in total (${rates} attempts a second)`,
      );
    }
    if (workloads.length < count) break;
  }
};
