import { writeFileSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { emptyCache } from "../../support/machine.ts";
import { scratchFolder, TestRepo } from "../../support/repo.ts";
import { plainLean, proofFile } from "../baselines.ts";
import { measureProofgate } from "../measure.ts";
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

async function secondsEachWithProofgate(repo, attempts, env) {
  const responses = join(scratchFolder(), "responses.jsonl");
  const line = ({ problem, body }) =>
    `${JSON.stringify({ id: problem.id, response: `\`\`\`lean\nby${body}\n\`\`\`` })}\n`;
  writeFileSync(responses, attempts.map(line).join(""));
  const args = ["eval", "judge", "--responses", responses, "--model", "bench", "--out", scratchFolder()];
  const { seconds, stdout } = await measureProofgate(
    [...args, "--repo", repo.path, "--workers", `${workers}`, "--json"],
    { env },
  );
  const statuses = stdout
    .trim()
    .split("\n")
    .map((verdict) => JSON.parse(verdict).status);
  if (statuses.join() !== attempts.map(({ wrong }) => (wrong ? "rejected" : "accepted")).join())
    throw new Error("A verdict is wrong.");
  return seconds / attempts.length;
}

/** Plain `lean` keeps nothing between runs, so four attempts at each problem stand for all of them. */
async function secondsEachWithLean(attempts) {
  const sample = attempts
    .filter((_, index) => index % attemptsEach < 4)
    .map(({ problem, body, wrong }) => [proofFile(problem, body), wrong]);
  const started = performance.now();
  await pLimit(workers).map(sample, ([path, wrong]) => plainLean(path, { codes: [wrong ? 1 : 0] }));
  return (performance.now() - started) / 1000 / sample.length;
}

export default async ({ seed, report }) => {
  for (const count of [12, 120]) {
    const workloads = smallProofs(seed, count);
    const repo = new TestRepo(workloads.map(({ problem }) => problem));
    const env = { PROOFGATE_CACHE: emptyCache() };
    const lean = await secondsEachWithLean(attemptsAt(workloads, 0));
    for (const [state, offset] of [
      ["never seen", 0],
      ["seen before", 100],
    ]) {
      const ours = await secondsEachWithProofgate(repo, attemptsAt(workloads, offset), env);
      const rates = `${(1 / ours).toFixed(0)} to ${(1 / lean).toFixed(1)} attempts a second`;
      report(
        `${attemptsEach} attempts at each of ${workloads.length} problems, ${state}`,
        `${(lean / ours).toFixed(1)}x the throughput of ${workers} plain \`lean\` loops (${rates})`,
      );
    }
    if (workloads.length < count) break;
  }
};
