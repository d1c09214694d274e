import { join } from "node:path";
import { folderWith } from "../../catalog/support.ts";
import { problemOf, solved, TestRepo } from "../../support/repo.ts";
import { lean, measure, measureProofgate } from "../measure.ts";

const usual = 300;
const sampled = 6;

/** A definition and an open theorem about it, unlike any other and beyond the battery. */
function conjecture(seed, index) {
  const [factor, offset] = [3 + 2 * ((seed + index) % 7), 1 + 2 * (seed + index)];
  return `def step${index} (n : Nat) : Nat := if n % 2 = 0 then n / 2 else ${factor} * n + ${offset}

/-- Does every orbit repeat? -/
theorem orbit${index} (n : Nat) (h : 0 < n) :
    ∃ j k, j < k ∧ Nat.repeat step${index} j n = Nat.repeat step${index} k n := by
  sorry
`;
}

function sources(seed, count, perFile) {
  const files = Array.from({ length: count / perFile }, (_, file) => {
    const theorems = Array.from({ length: perFile }, (_, index) => conjecture(seed, file * perFile + index));
    return [`Orbits/${file}.lean`, `namespace Orbits\n\n${theorems.join("\n")}\nend Orbits\n`];
  });
  return folderWith(Object.fromEntries(files));
}

async function run(repo, args, count, codes = [0]) {
  const { seconds, stdout } = await measureProofgate([...args, "--repo", repo.path, "--json"], { codes });
  const lines = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const good = lines.filter(({ status }) => [undefined, "accepted", "needs-review"].includes(status));
  if (good.length !== count) throw new Error(`${args[0]} gave ${good.length} good lines, not ${count}`);
  return { seconds, lines };
}

/** The mean time of `lean` on evenly spaced problems. */
async function plainSeconds(repo, imported) {
  let total = 0;
  for (let sample = 0; sample < sampled; sample++) {
    const { id } = imported[Math.floor(((sample + 0.5) * imported.length) / sampled)];
    total += (await measure(lean, [join(repo.path, "problems", id, "Proof.lean")])).seconds;
  }
  return total / sampled;
}

export default async ({ seed, report }) => {
  const share = (seconds, plain) => `${seconds.toFixed(1)} s, ${(seconds / plain).toFixed(3)} of plain \`lean\``;
  const warm = new TestRepo();
  await run(warm, ["import", sources(seed, 1, 1)], 1);
  await run(warm, ["admit"], 1);

  for (const [count, perFile] of [
    [usual, 3],
    [usual, usual],
    [10 * usual, 3],
  ]) {
    const repo = new TestRepo();
    const imported = await run(repo, ["import", sources(seed, count, perFile)], count);
    const admitted = await run(repo, ["admit", "--all", "--no-battery"], count);
    const plain = count * (await plainSeconds(repo, imported.lines));
    report(
      `Import and admit ${count} problems, ${perFile} a file, no battery`,
      share(imported.seconds + admitted.seconds, plain),
    );
    if (count > usual || perFile > 3) continue;

    const head = repo.commit();
    const pull = await run(repo, ["pr", "--base", `${head}^`, "--head", head, "--author", "maintainer-a"], count, [1]);
    report(`A pull request that adds ${count} problems, with the battery`, share(pull.seconds, plain));
  }

  for (const count of [usual / 10, usual]) {
    const problems = Array.from({ length: count }, (_, index) =>
      problemOf(`p${index}`, `theorem t (n : Nat) (h : ${seed + index} < n) : ${index} < 2 * n`),
    );
    const repo = new TestRepo(problems);
    const proofs = problems.map((problem) => [`problems/${problem.id}/Proof.lean`, solved(problem, "omega")]);
    const head = repo.commit(Object.fromEntries(proofs));
    await run(repo, ["pr", "--base", `${head}^`, "--head", head, "--author", "solver-a", "--record"], count);
    const { seconds } = await run(repo, ["reverify"], count);
    report(`Reverify ${count} proofs`, share(seconds, count * (await plainSeconds(repo, problems))));
  }
};
