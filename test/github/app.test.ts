import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { factsOf, hostWithApp, judgeRun } from "./support/app.ts";
import { changes, newOrigin, sumPath } from "./support/problems.ts";
import { HostedRepository, userOf } from "./support/repository.ts";

let host, github, repo, settle;
beforeEach(async () => {
  host = await hostWithApp(newOrigin());
  ({ github, repo, settle } = host);
});
afterEach(async () => {
  await host.close();
  expect(github.violations).toEqual([]);
});

async function open(change, login = undefined, body = undefined) {
  const pull = repo.open(repo.origin.branch(change), login, body);
  await settle(repo.announce(pull));
  return pull;
}
const finish = async (run = repo.runs.at(-1), options = {}) =>
  settle(repo.endRun(run, await judgeRun(repo, run), options));
const rerequest = (check) => settle(repo.send("check_run", "rerequested", { check_run: check }));

describe("the gate", () => {
  test("an edit outside the body fails at once, annotated, and takes no runner", async () => {
    const pull = await open(changes.editedStatement);
    expect(repo.outcomes(pull)).toEqual(["failure"]);
    expect(repo.checks[0].annotations).toMatchObject([{ path: sumPath, start_line: 1, title: "edit-outside-body" }]);
    expect(repo.runs).toEqual([]);
  });

  test("a pull request with nothing to judge succeeds, and takes no runner", async () => {
    expect(repo.outcomes(await open(changes.readme))).toEqual(["success"]);
    expect(repo.runs).toEqual([]);
  });

  test("a proof is dispatched with its author, GitHub's time and the declared model", async () => {
    const pull = await open(changes.proof(), "solver-b", "A proof.\r\n\r\nModel: prover-7b\r\n");
    expect(repo.outcomes(pull)).toEqual(["in_progress"]);
    expect(repo.runs.map(factsOf)).toEqual([
      { author: userOf("solver-b"), time: pull.updated_at, model: "prover-7b", approvers: [] },
    ]);
  });

  test("a truncated tree is refused, and blamed on whoever made it large", async () => {
    repo.maxTreeEntries = 10;
    await open({ ...changes.proof(), a: "", b: "", c: "" });
    repo.maxTreeEntries = 2;
    await host.restart();
    await open(changes.proof());
    expect(repo.checks.map(({ conclusion, output }) => [conclusion, /judge's fault/.test(output.title)])).toEqual([
      ["failure", false],
      ["failure", true],
    ]);
    for (const { output } of repo.checks) expect(output.text).toContain("tree-truncated");
    expect(repo.runs).toEqual([]);
  });

  test("webhooks with a wrong signature, or from another repository, do nothing", async () => {
    const pull = repo.open(repo.origin.branch(changes.proof()));
    expect(await repo.announce(pull, "opened", { secret: "another secret" })).toBe(400);
    await settle(new HostedRepository(github, "other/problems").announce(pull));
    expect(github.calls).toEqual([]);
  });
});

describe("completing the check", () => {
  test("bad-sixty-errors arrives whole and once, though replies are lost on the way", async () => {
    const pull = await open(changes.sixtyErrors);
    github.fail(/^PATCH/, { applied: true });
    github.fail(/^PATCH/);
    github.fail(/^PATCH/, { applied: true });
    await finish();
    expect(repo.outcomes(pull)).toEqual(["failure"]);
    const lines = repo.checks[0].annotations
      .filter(({ message }) => /missing\d/.test(message))
      .map((one) => one.start_line);
    expect(lines).toEqual(Array.from({ length: 60 }, (_, index) => index + 2));
  });

  test.each([
    ["repository", { head_repository: { full_name: "fork/problems" } }],
    ["workflow", { path: ".github/workflows/other.yml" }],
    ["workflow", { event: "pull_request" }],
    ["branch", { head_branch: "feature" }],
    ["head", { display_title: `Judge #1 at ${"0".repeat(40)}` }],
  ])("a run with the wrong %s is not believed", async (part, fields) => {
    const pull = await open(changes.proof());
    Object.assign(repo.runs[0], { status: "completed", conclusion: await judgeRun(repo, repo.runs[0]) }, fields);
    await host.sweep();
    expect(repo.outcomes(pull)).toEqual(["failure"]);
    expect(repo.checks[0].output.text).toContain(`The run's ${part} is not`);
  });

  test("neither another run of the same name nor another head's result can pass a check", async () => {
    await open(changes.proof());
    const wrong = await open(changes.proof("rfl"));
    const [good, own] = repo.runs;
    await judgeRun(repo, good);
    const impostor = repo.startRun("proofgate-app.yml", "workflow_dispatch", own.payload);
    impostor.result = JSON.stringify({ ...JSON.parse(good.result), pull: 2, head: wrong.head.sha });
    await settle(repo.endRun(impostor, "success"));
    expect(repo.outcomes(wrong)).toEqual(["in_progress"]);
    own.result = good.result;
    await settle(repo.endRun(own, "success"));
    expect(repo.outcomes(wrong)).toEqual(["failure"]);
  });

  test.each([
    ["cancelled", (run) => repo.endRun(run, "cancelled"), "run-failed"],
    ["crashed twice", (run) => repo.endRun(run, "failure"), "run-failed", 2],
    ["deleted", () => repo.runs.pop() && host.sweep(), "run-failed"],
    ["garbled", (run) => repo.endRun(Object.assign(run, { result: "{" }), "success"), "bad-result"],
    ["unrecorded twice", (run) => judgeRun(repo, run).then(() => repo.endRun(run, "failure")), "not-recorded", 2],
  ])("a run that is %s ends as our fault", async (_name, end, code, runs = 1) => {
    const pull = await open(changes.proof());
    for (let tries = 0; tries < runs; tries++) await settle(end(repo.runs[tries]));
    expect(repo.outcomes(pull)).toEqual(["failure"]);
    expect(repo.checks[0].output).toMatchObject({
      title: expect.stringContaining("judge's fault"),
      text: expect.stringContaining(code),
    });
  });
});

describe("disorder", () => {
  test("duplicate and late webhooks change nothing", async () => {
    const pull = repo.open(repo.origin.branch(changes.proof()));
    await settle(Promise.all([1, 2, 3].map(() => repo.announce(pull))));
    await finish();
    await settle(Promise.all([repo.announce(pull), repo.endRun(repo.runs[0], "success"), host.sweep()]));
    expect([repo.outcomes(pull), repo.runs.length]).toEqual([["success"], 1]);
  });

  test("after a force-push during judging each head gets its own verdict and date, in any order", async () => {
    const first = repo.open(repo.origin.branch(changes.proof()));
    const second = repo.push(first, repo.origin.branch(changes.proof("rfl")));
    await settle(repo.announce(second, "synchronize"));
    await settle(repo.announce(first));
    for (const run of repo.runs) await finish(run);
    expect([repo.outcomes(first), repo.outcomes(second)]).toEqual([["success"], ["failure"]]);
    expect(repo.runs.map((run) => factsOf(run).time)).toEqual([second.updated_at, first.updated_at]);
  });

  test("with every webhook lost, sweeps finish the job across a restart, and the proof keeps its date", async () => {
    const pull = repo.open(repo.origin.branch(changes.proof()));
    await repo.announce(pull, "opened", { lost: true });
    const unlisted = repo.push(pull, repo.origin.branch(changes.editedStatement));
    await host.sweep();
    expect(repo.runs.map((run) => factsOf(run).time)).toEqual([pull.updated_at]);
    await finish(repo.runs[0], { lost: true });
    await host.restart();
    await host.sweep();
    expect([repo.outcomes(pull), repo.outcomes(unlisted), repo.runs.length]).toEqual([["success"], ["failure"], 1]);
    github.calls.length = 0;
    await host.sweep();
    expect(github.calls.filter((call) => /check-runs/.test(call))).toEqual([]);
  });

  test("5xx replies and rate limits at every step end in one right check and one run", async () => {
    const exhausted = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.floor(Date.now() / 1000)) };
    for (const step of [
      /GET .*check-runs/,
      /compare/,
      /trees/,
      /blobs/,
      /dispatches/,
      /runs\/\d+$/,
      /artifacts$/,
      /zip/,
    ]) {
      github.fail(step, { status: 403, message: "API rate limit exceeded", headers: exhausted });
      github.fail(step, { status: 503 });
    }
    github.fail(/POST .*check-runs/, { status: 429, message: "secondary rate limit", headers: { "retry-after": "1" } });
    github.fail(/POST .*check-runs/);
    github.fail(/POST .*check-runs/, { applied: true });
    const pull = await open(changes.proof());
    await finish();
    expect([repo.outcomes(pull), repo.runs.length]).toEqual([["success"], 1]);
    expect(github.faults.filter(({ times }) => times > 0)).toEqual([]);
  });

  test("a long outage costs a proof neither its verdict nor its date", async () => {
    const outage = github.fail(/compare/, { times: 1000 });
    const pull = await open(changes.proof());
    expect(repo.checks).toEqual([]);
    outage.times = 0;
    await settle(repo.review(pull, "reader", "COMMENTED"));
    await host.sweep();
    expect(repo.runs.map((run) => factsOf(run).time)).toEqual([pull.updated_at]);
  });

  test("a missing workflow fails the check as our fault", async () => {
    repo.workflow = () => undefined;
    expect(repo.outcomes(await open(changes.proof()))).toEqual(["failure"]);
    expect(repo.checks[0].output.text).toContain("proofgate-app.yml cannot be started");
  });
});

describe("re-runs and dates", () => {
  test("Re-run judges again once, under the first date", async () => {
    const pull = await open(changes.proof());
    await settle(repo.endRun(repo.runs[0], "cancelled"));
    repo.touch(pull);
    await rerequest(repo.checks[0]);
    await finish();
    await rerequest(repo.checks[0]);
    expect(repo.outcomes(pull)).toEqual(["failure", "success"]);
    await settle(repo.send("check_suite", "rerequested", { check_suite: { head_sha: pull.head.sha } }));
    expect(repo.runs.map((run) => factsOf(run).time)).toEqual(Array(3).fill(pull.updated_at));
  });

  test("a run that crashes once is made up for, in the same check and under the same date", async () => {
    const pull = await open(changes.proof());
    repo.touch(pull);
    await settle(repo.endRun(repo.runs[0], "failure"));
    await finish();
    expect(repo.outcomes(pull)).toEqual(["success"]);
    expect(repo.runs.map((run) => factsOf(run).time)).toEqual([pull.updated_at, pull.updated_at]);
  });

  test("re-running the workflow itself brings the check up to date", async () => {
    const pull = await open(changes.proof());
    await settle(repo.endRun(repo.runs[0], "cancelled"));
    await finish(repo.restartRun(repo.runs[0]));
    await host.sweep();
    expect(repo.outcomes(pull)).toEqual(["failure", "success"]);
  });

  test("a second pull request on someone's commit has its own check and its own, later date", async () => {
    const original = await open(changes.proof(), "solver-a");
    const copy = repo.open(original.head.sha, "solver-b");
    await settle(repo.announce(copy));
    expect(repo.runs.map(factsOf)).toMatchObject([
      { author: { login: "solver-a" }, time: original.updated_at },
      { author: { login: "solver-b" }, time: copy.updated_at },
    ]);
    expect(copy.updated_at > original.updated_at).toBe(true);
  });
});
