import { checkOut, installAction, runJudge, runPublish } from "../../github/support/action.ts";
import { hostWithApp } from "../../github/support/app.ts";
import { openMany } from "../../github/support/problems.ts";
import { problemOf, solved, TestRepo } from "../../support/repo.ts";
import { measureProofgate } from "../measure.ts";

async function secondsOf(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

const times = (one, other) => `${(one / other).toFixed(2)}×`;

async function hosted(seed, count) {
  const problems = Array.from({ length: count }, (_, n) =>
    problemOf(`p${n}`, `theorem t (a : Nat) : a + ${seed + n} > ${n}`),
  );
  const host = await hostWithApp(new TestRepo(problems));
  const proofs = (from, to) =>
    openMany(
      host.repo,
      problems.slice(from, to).map((problem) => ({ [`problems/${problem.id}/Proof.lean`]: solved(problem, "omega") })),
    );
  return { ...host, proofs };
}

/** The test server's own work is in these times, and GitHub's delays are not. */
async function gate(seed, count, report) {
  const { github, repo, settle, proofs, close } = await hosted(seed, count);
  const pulls = proofs(0, 30);
  const seconds = await secondsOf(() => settle(Promise.all(pulls.map((pull) => repo.announce(pull)))));
  report(`App, ${count} problems: API calls for each gate result`, (github.calls.length / pulls.length).toFixed(1));
  await close();
  return seconds;
}

async function action(seed, report) {
  const { github, repo, proofs, close } = await hosted(seed, 300);
  const bundle = installAction();
  const workspace = checkOut(repo);
  const pulls = proofs(0, 22);
  const runs = pulls.map((pull) => repo.trigger(pull));
  const judge = (run) => secondsOf(() => runJudge(bundle, repo, run, {}, { workspace }));
  let [viaAction, viaCommand] = [0, 0];
  for (const [index, run] of runs.entries()) {
    const seconds = await judge(run);
    if (index === 0 || index > 5) continue;
    viaAction += seconds;
    const args = ["pr", "--repo", repo.origin.path, "--base", "main", "--head", run.head_sha, "--author", "solver-a"];
    viaCommand += (await measureProofgate(args)).seconds;
  }
  report("The Action's `judge`, against `proofgate pr`", times(viaAction, viaCommand));

  const publish = (some) => {
    const clones = some.map(() => checkOut(repo, { shallow: true }));
    return secondsOf(() =>
      Promise.all(some.map((run, index) => runPublish(bundle, repo, run, {}, { workspace: clones[index] }))),
    );
  };
  const [few, many] = [await publish(runs.slice(0, 2)), await publish(runs.slice(2))];
  if ((await repo.receipts()).length !== 22 || github.violations.length > 0) throw new Error("A receipt was lost.");
  report("20 publishers at once, against 2", times(many, few));
  await close();
}

export default async ({ seed, report }) => {
  const [usual, large] = [await gate(seed + 1, 300, report), await gate(seed + 1, 3000, report)];
  report("App: 30 gate results with 3000 problems, against 300", times(large, usual));
  await action(seed + 1, report);
};
