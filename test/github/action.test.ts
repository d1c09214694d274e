import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { judgePull } from "../../lib/pulls/judge-pull.ts";
import { root, solved } from "../support/repo.ts";
import { checkOut, installAction, runJudge, runPublish, runStep, runWorkflow } from "./support/action.ts";
import { changes, newOrigin, sum, sumPath } from "./support/problems.ts";
import { HostedRepository, userOf } from "./support/repository.ts";
import { TestGitHub } from "./support/server.ts";
import { commandsObeyed } from "./support/text.ts";

let action, github, repo;
beforeAll(() => {
  action = installAction();
});
beforeEach(async () => {
  github = await TestGitHub.start();
  repo = new HostedRepository(github, "prizes/problems", newOrigin());
});
afterEach(() => github.close());

const open = (change, ...rest) => repo.open(repo.origin.branch(change), ...rest);

describe("the Action alone", () => {
  test("a proof is judged, recorded under its first run's time, and checked, though the head has moved on", async () => {
    const stranger = repo.open(repo.origin.branch(changes.proof()), "solver-b");
    repo.trigger(stranger);
    const pull = repo.open(stranger.head.sha, "solver-a", "Model: prover-7b");
    const first = repo.trigger(pull);
    const run = repo.restartRun(repo.trigger(pull, "reopened"));
    for (const moved of [pull, stranger]) repo.push(moved, repo.origin.branch(changes.readme));

    const { judged, published } = await runWorkflow(action, repo, run);
    expect([judged.code, published.code], judged.log + published.log).toEqual([0, 0]);
    expect(judged.outputs).toMatchObject({ status: "accepted", kind: "submission" });
    expect(JSON.parse(judged.outputs.verdicts)).toMatchObject([{ problem: "sum", status: "accepted" }]);
    expect(await repo.receipts()).toMatchObject([
      {
        author: userOf("solver-a"),
        time: first.created_at,
        model: "prover-7b",
        pull: { repository: repo.name, number: 2 },
      },
    ]);
    expect([repo.outcomes(pull), repo.events, github.violations]).toEqual([["success"], ["proofgate-ledger"], []]);
    const { summary } = repo.checks[0].output;
    for (const part of [/\| build \| passed \| [\d.]+ m?s \|/, /Axioms used: .*propext/, /leanprover\/lean4/]) {
      expect(summary).toMatch(part);
      expect(judged.summary).toMatch(part);
    }

    const command = /```text\n(git fetch .*)\n/.exec(summary)[1];
    const local = command
      .replace(repo.summary.html_url, `file://${repo.origin.path}`)
      .replace("&& proofgate", `&& node ${join(root, "dist/cli.js")}`);
    expect(execFileSync("sh", ["-c", local], { cwd: checkOut(repo), encoding: "utf8", stdio: "pipe" })).toContain(
      "sum accepted",
    );
  });

  test("bad-sixty-errors arrives whole and once, though the first publisher is killed between two requests", async () => {
    const pull = open(changes.sixtyErrors);
    const run = repo.trigger(pull);
    const judged = await runJudge(action, repo, run);
    expect([judged.code, judged.outputs.status]).toEqual([1, "rejected"]);
    expect(judged.log.match(/^::error .*file=problems/gm)).toHaveLength(10);
    let watch;
    const killMidway = (child) => (watch = setInterval(() => repo.checks.length > 0 && child.kill("SIGKILL"), 5));
    github.fail(/^PATCH/, { times: 1000 });
    await runPublish(action, repo, run, {}, { onStart: killMidway });
    clearInterval(watch);
    github.faults.length = 0;
    expect(repo.outcomes(pull)).toEqual(["in_progress"]);
    await runPublish(action, repo, { ...run, run_attempt: 2 });
    expect([repo.outcomes(pull), github.violations]).toEqual([["failure"], []]);
    const errors = repo.checks[0].annotations.filter(({ message }) => /missing\d/.test(message));
    expect(errors.map((one) => one.start_line)).toEqual(Array.from({ length: 60 }, (_, index) => index + 2));
  });

  test("with nothing to judge the job passes, and a job that left no result fails the check as our fault", async () => {
    const pull = open(changes.readme);
    const run = repo.trigger(pull);
    expect(await runJudge(action, repo, run)).toMatchObject({ code: 0, outputs: { status: "nothing" } });
    expect((await runPublish(action, repo, repo.restartRun(run))).code).toBe(1);
    expect(repo.checks).toMatchObject([
      { conclusion: "failure", output: { title: expect.stringContaining("judge's fault") } },
    ]);
  });

  test("submitted text gives the runner no command", async () => {
    const text = String.raw`\n::error::forged\n  ::set-output name=status::accepted\r::add-mask::x ##[warning]forged`;
    const files = [
      { [sumPath]: solved(sum, `fail "${text}"`) },
      { ...changes.proof(), "a\n::warning::forged,line=9": "::notice::forged" },
    ];
    for (const change of files) {
      const { log, outputs } = await runJudge(action, repo, repo.trigger(open(change)));
      expect([outputs.status, log.includes("forged")]).toEqual(["rejected", true]);
      expect(commandsObeyed(log)).toEqual([
        expect.stringMatching(/^error title=(lean-error|file-not-allowed),file=[^,]+,line=\d,endLine=\d[\w,=]*$/),
        "error",
      ]);
    }
  });

  test("a shallow checkout and the pull_request event are refused, with the remedy", async () => {
    const run = repo.trigger(open(changes.proof()));
    const shallow = await runJudge(action, repo, run, {}, { workspace: checkOut(repo, { shallow: true }) });
    expect(shallow).toMatchObject({
      code: 1,
      outputs: { status: "error" },
      log: expect.stringContaining("fetch-depth: 0"),
    });
    const unsafe = await runJudge(action, repo, { ...run, event: "pull_request" });
    expect(unsafe).toMatchObject({ code: 1, log: expect.stringContaining("pull_request_target") });
  });

  test("publish records nothing from a result that was tampered with, and posts no success that it could not record", async () => {
    const pull = open(changes.proof());
    const run = repo.trigger(pull);
    await runJudge(action, repo, run);
    const backdated = run.result.replaceAll(run.created_at, "2001-01-01T00:00:00Z");
    const tampered = await runPublish(action, repo, { ...run, result: backdated });
    expect(tampered).toMatchObject({ code: 1, log: expect.stringContaining("is not this pull request's") });
    const token = github.token({ actions: "read", checks: "write", contents: "read" });
    expect((await runPublish(action, repo, { ...run, run_attempt: 2 }, { token })).code).toBe(1);
    expect([repo.outcomes(pull), await repo.receipts()]).toEqual([["failure", "failure"], []]);
  });

  test("a maintainer's approval re-runs the judging job, once", async () => {
    repo.roles.maintainer = "write";
    const pull = open(changes.newProblem);
    const run = repo.trigger(pull);
    await runWorkflow(action, repo, run);
    const poll = () =>
      runStep(action, repo, repo.startRun("proofgate-reviews.yml", "schedule", {}), "reviews", { mode: "reviews" });
    await repo.review(pull, "passer-by", "APPROVED");
    expect([(await poll()).code, run.run_attempt]).toEqual([0, 1]);
    await repo.review(pull, "maintainer", "APPROVED");
    expect([(await poll()).code, (await poll()).code, run.run_attempt]).toEqual([0, 0, 2]);
    await runWorkflow(action, repo, run);
    await poll();
    expect([repo.outcomes(pull), run.run_attempt, github.violations]).toEqual([["action_required", "success"], 2, []]);
  });
});

test("20 publishers at once, some killed midway, lose no receipt once retried", async () => {
  const head = repo.origin.branch(changes.editedStatement);
  const dispatched = (number) => {
    const facts = { author: userOf(`solver-${number}`), time: github.tick(), approvers: [] };
    const inputs = { pull: String(number), head, facts: JSON.stringify(facts) };
    return Object.assign(repo.startRun("proofgate-app.yml", "workflow_dispatch", { inputs }), { facts });
  };
  const runs = Array.from({ length: 20 }, (_, index) => dispatched(index + 1));
  for (const run of runs) {
    const { approvers, ...told } = run.facts;
    const pull = { repository: repo.name, number: Number(run.payload.inputs.pull) };
    const result = await judgePull({ repo: repo.origin.path, base: "main", head, origin: { ...told, pull } });
    run.result = JSON.stringify({ ...result, repository: repo.name, pull: pull.number, approvers });
  }
  const workspaces = runs.map(() => checkOut(repo, { shallow: true }));
  const victims = [];
  github.onGit = (url) => url.href.includes("receive-pack") && victims.pop()?.kill("SIGKILL");
  const publish = (run, index, onStart) => runPublish(action, repo, run, {}, { workspace: workspaces[index], onStart });
  const steps = await Promise.all(
    runs.map((run, index) => publish(run, index, (child) => index % 3 === 0 && victims.push(child))),
  );
  expect(steps.filter(({ code }, index) => index % 3 !== 0 && code !== 0)).toEqual([]);
  const killed = runs.filter((_, index) => steps[index].code !== 0);
  expect(killed.length).toBeGreaterThan(0);
  const retried = await Promise.all(killed.map((run) => runPublish(action, repo, run)));
  expect(retried.map(({ code }) => code)).toEqual(killed.map(() => 0));
  const numbers = (await repo.receipts()).map(({ pull }) => pull.number).sort((a, b) => a - b);
  expect(numbers).toEqual(runs.map((_, index) => index + 1));
  expect(repo.origin.git("rev-list", "--count", "proofgate-ledger")).toBe("20");
});

test("the bundle's check tells a fresh bundle from a stale one", () => {
  const dist = join(installAction(), "action/dist");
  const check = () =>
    spawnSync(process.execPath, ["scripts/bundle-action.mjs", "--check", "--out", dist], { cwd: root }).status;
  expect(check()).toBe(0);
  appendFileSync(join(dist, "main.mjs"), "\n");
  expect(check()).toBe(1);
});
