import { appendFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { emptyCache } from "../../support/machine.ts";
import { problemOf, scratchFolder, TestRepo } from "../../support/repo.ts";
import { comparator, comparatorAlone, comparatorWorkspace, plainLean } from "../baselines.ts";
import { geometricMean, lean, measure, measureProofgate } from "../measure.ts";
import { development, manyLemmas, smallProofs, variant } from "../workloads.ts";

const ratio = (ours, theirs) => `${(ours / theirs).toFixed(2)}x (${ours.toFixed(2)} s to ${theirs.toFixed(2)} s)`;

/** A repository with one free problem, whose statement the judge has seen. */
async function repositoryFor(statement, files = {}) {
  const repo = new TestRepo([problemOf("p", statement, { solutions: "free" })], { files });
  const check = async (...more) =>
    (await measureProofgate(["check", "p", "--repo", repo.path, ...more], { codes: [0, 1] })).seconds;
  await check();
  return { repo, check: async () => (await measureProofgate(["check", "p", "--repo", repo.path])).seconds };
}

async function oneFile(report, work, statement, text) {
  const { repo, check } = await repositoryFor(statement);
  const path = join(scratchFolder(), "Proof.lean");
  writeFileSync(path, text);
  repo.write({ "problems/p/Proof.lean": text });
  report(`${work}, against plain \`lean\``, ratio(await check(), (await plainLean(path)).seconds));
}

async function manyFiles(report, seed) {
  const { statement, files, last } = development(seed, 50, 20_000);
  const lakefile = 'name = "bench"\n[[lean_lib]]\nname = "problems"\n';
  const { repo, check } = await repositoryFor(statement, { "lakefile.toml": lakefile });
  repo.write(files);
  const ours = await check();
  appendFileSync(join(repo.path, last), "\ntheorem added : 1 < 2 := by decide\n");
  const again = await check();
  const lake = (await measure(join(dirname(lean), "lake"), ["build", "problems.p.Proof"], { cwd: repo.path })).seconds;
  report("50 files and 20,000 lines, against `lake build`", ratio(ours, lake));
  report("the same after an edit to the last file, against that first `lake build`", ratio(again, lake));
}

/** One after the other on one cache. The fourth run takes the snapshot of the imports. */
const verifyRuns = [
  ["a new workspace on an empty cache", "new"],
  ["the second run, in the same workspace", "same"],
  ["the third run, in a new workspace", "new"],
  ["the fourth run, in the same workspace", "same"],
  ["from then on, in a new workspace", "new"],
  ["from then on, in the same workspace", "same"],
];

async function verifyCommand(report, seed) {
  const ratios = verifyRuns.map(() => []);
  for (const { problem, body } of smallProofs(seed, 6)) {
    const env = { PROOFGATE_CACHE: emptyCache() };
    const alone = (await comparatorAlone(problem, variant(body, 0))).seconds;
    let cwd;
    for (const [index, [, workspace]] of verifyRuns.entries()) {
      cwd = comparatorWorkspace(problem, variant(body, index + 1), workspace === "same" ? { cwd } : {});
      ratios[index].push(alone / (await measureProofgate(["verify", "config.json", "--repo", cwd], { env })).seconds);
    }
  }
  for (const [index, [work]] of verifyRuns.entries())
    report(`\`verify\`, ${work}`, `${geometricMean(ratios[index]).toFixed(1)}x faster than Comparator`);
}

export default async ({ seed, report }) => {
  const lemmas = manyLemmas(seed, 10_000);
  await oneFile(report, "10,000 lemmas", lemmas.statement, lemmas.text);
  const power = "theorem target : ∃ n : Nat, n = 3 ^ 1000000";
  const reduced = `set_option exponentiation.threshold 1000000 in\n${power} := by simp only [Nat.reducePow]; exact ⟨_, rfl⟩\n`;
  await oneFile(report, "a literal of 477,000 digits", power, reduced);
  if (comparator) await verifyCommand(report, seed);
  await manyFiles(report, seed);
};
