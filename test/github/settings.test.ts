import { afterAll, beforeAll, expect, test } from "vitest";
import { rulesetFiles } from "../../lib/github/rulesets.ts";
import { checkSettings } from "../../lib/github/settings.ts";
import { clientOf } from "./support/app.ts";
import { described, requestFaults } from "./support/openapi.ts";
import { HostedRepository } from "./support/repository.ts";
import { TestGitHub } from "./support/server.ts";

let github;
beforeAll(async () => {
  github = await TestGitHub.start({ secondMs: 1 });
});
afterAll(() => github.close());

const events = ["pull_request_target", "schedule", "issue_comment", "push", "repository_dispatch", "workflow_dispatch"];
const policyOf = (allowed_events, more = {}) => ({
  id: github.nextId(),
  enforcement: "active",
  rules: [{ type: "restrict_action_events", parameters: { allowed_events } }],
  ...more,
});
const runnerOf = (status = "online", name = "proofgate") => ({ status, labels: [{ name }] });

/** Set up as the manual says, with the rulesets imported through the API. */
async function repositoryFor(app = false) {
  const repo = new HostedRepository(github, `prizes/p${github.nextId()}`);
  const admin = clientOf(github, github.token({ administration: "write" }));
  for (const text of Object.values(rulesetFiles(app)))
    await admin.request(`POST /repos/${repo.name}/rulesets`, JSON.parse(text));
  return Object.assign(repo, { policies: [policyOf(events)], runners: [runnerOf()], pagesUrl: "https://a.example/" });
}

/** The checks that are not ok. */
async function faultsOf(repo, request = {}) {
  const token = github.token({ administration: "read", pages: "read" });
  const all = await checkSettings({
    repository: repo.name,
    token,
    apiUrl: `${github.url}/api`,
    app: false,
    ...request,
  });
  expect(all).toHaveLength(7);
  return all.flatMap(({ check, status }) => (status === "ok" ? [] : `${check.replace("github-", "")} ${status}`));
}

const reviewRule = (repo) => repo.rulesets[0].rules.find(({ type }) => type === "pull_request").parameters;
const classic = {
  required_pull_request_reviews: { dismiss_stale_reviews: true, require_code_owner_reviews: true },
  required_status_checks: { checks: ["judge", "publish"].map((context) => ({ context, app_id: 15368 })) },
  allow_force_pushes: { enabled: false },
  allow_deletions: { enabled: false },
};
function withClassicRules(repo, switches) {
  Object.assign(repo, { rulesets: repo.rulesets.slice(1), classicRules: { main: classic } });
  Object.assign(repo.summary, switches);
}
const oneWorkflow = { conditions: { workflow_path: { include: [".github/workflows/proofgate.yml"], exclude: [] } } };

// biome-ignore format: a table
test.each([
  ["nothing amiss", () => {}, []],
  ["classic rules", (repo) => withClassicRules(repo, { allow_rebase_merge: false }), []],
  ["classic rules, and merging by rebase", (repo) => withClassicRules(repo, { allow_rebase_merge: true }), ["rules failed"]],
  ["a ruleset that allows merging by rebase", (repo) => reviewRule(repo).allowed_merge_methods.push("rebase"), ["rules failed"]],
  ["no rules", (repo) => repo.rulesets.splice(0), ["rules failed", "checks failed", "approvals failed", "ledger failed"]],
  ["lasting approvals", (repo) => Object.assign(reviewRule(repo), { dismiss_stale_reviews_on_push: false }), ["approvals failed"]],
  ["no code owners", (repo) => Object.assign(reviewRule(repo), { require_code_owner_review: false }), ["rules failed"]],
  ["pull requests required everywhere", (repo) => repo.rulesets[0].conditions.ref_name.include.push("~ALL"), ["ledger warning"]],
  ["a policy that is only evaluated", (repo) => Object.assign(repo.policies[0], { enforcement: "evaluate" }), ["events failed"]],
  ["a policy for one workflow", (repo) => Object.assign(repo.policies[0], oneWorkflow), ["events failed"]],
  ["a review event allowed", (repo) => repo.policies.fill(policyOf([...events, "pull_request_review"])), ["events failed"]],
  ["a stricter policy above", (repo) => repo.policies.push(policyOf(["push"], { source_type: "Organization" })), ["events failed"]],
  ["an offline runner", (repo) => repo.runners.fill(runnerOf("offline")), ["runner failed"]],
  ["an unlabelled runner", (repo) => repo.runners.fill(runnerOf("online", "linux")), ["runner failed"]],
  ["Pages off", (repo) => Object.assign(repo, { pagesUrl: undefined }), ["pages failed"]],
  ["Pages from a branch", (repo) => Object.assign(repo, { pagesSource: "legacy" }), ["pages failed"]],
])("the settings of a repository with %s", async (_, change, faults) => {
  const repo = await repositoryFor();
  change(repo);
  expect([await faultsOf(repo), github.violations]).toEqual([faults, []]);
});

test("with the App, a private runner repository needs no event policy, and the check needs a source", async () => {
  const repo = Object.assign(await repositoryFor(true), { policies: [], runners: [] });
  const runner = Object.assign(new HostedRepository(github, "prizes/runner"), { runners: [runnerOf()] });
  const request = { app: true, runnerRepository: runner.name };
  expect(await faultsOf(repo, request)).toEqual(["checks warning", "runner failed"]);
  runner.summary.private = true;
  repo.rulesets[0].rules.at(-1).parameters.required_status_checks[0].integration_id = 7;
  expect(await faultsOf(repo, request)).toEqual([]);
  repo.runners.push(runnerOf());
  expect(await faultsOf(repo, request)).toEqual(["events failed"]);
});

test("what a token may not read is not called right, and a wrong token or name is an error", async () => {
  const repo = await repositoryFor();
  const unread = ["events warning", "runner warning", "pages warning"];
  expect(await faultsOf(repo, { token: github.token({}) })).toEqual(unread);
  await expect(faultsOf(repo, { token: "wrong" })).rejects.toThrow(/token/);
  await expect(faultsOf({ name: "prizes/none" })).rejects.toThrow(/does not exist/);
});

test("the test server holds itself and its clients to GitHub's description", () => {
  const pages = "GET /repos/{owner}/{repo}/pages";
  expect(described(pages, 200, { invented: 1 })).not.toHaveProperty("invented");
  expect(() => described(pages, 200, { build_type: "actions" })).toThrow(/does not fit/);
  expect(requestFaults("POST /repos/{owner}/{repo}/rulesets", { a: 1 }, { name: "b" })).toHaveLength(2);
});
