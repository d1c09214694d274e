import { validate } from "../../judge/shared/json.ts";
import { fault, invalid } from "../../judge/shared/verdict.ts";
import { ledgerBranch } from "../ledger/ledger.ts";
import { httpStatus, ifMissing, isPassing, isSameRepository, type Remote, remoteOf, repositorySchema } from "./api.ts";
import { clientFor } from "./client.ts";
import { eventRulesOf, type Protection, protectionOf } from "./protection.ts";
import { requiredChecks, rulesetPaths } from "./rulesets.ts";

export interface SettingsRequest {
  /** The problem repository, as owner/name. */
  repository: string;
  token: string;
  apiUrl?: string;
  /** Whether the App judges, and not the Action alone. */
  app: boolean;
  runnerRepository?: string;
}

interface Diagnosis {
  status: "ok" | "warning" | "failed";
  detail: string;
  remedy?: string;
}

interface Hosted extends Remote {
  name: string;
  branch: string;
  isPrivate: boolean;
  /** The repository's own switch, which GitHub shows only to some tokens. */
  allowsRebase?: boolean;
}

interface SetUp {
  problems: Hosted;
  /** The same object as `problems`, unless the runner has a repository of its own. */
  runner: Hosted;
  app: boolean;
  protection(): Promise<Protection>;
}

/** These run the fork's copy of a workflow. */
const forkEvents = ["pull_request", "pull_request_review", "pull_request_review_comment"];
const siteEvents = ["push", "repository_dispatch", "workflow_dispatch"];
const actionEvents = ["pull_request_target", "schedule", "issue_comment"];
const runnerLabel = "proofgate";

const ok = (detail: string): Diagnosis => ({ status: "ok", detail });
const warning = (detail: string, remedy: string): Diagnosis => ({ status: "warning", detail, remedy });
const failed = (detail: string, remedy: string): Diagnosis => ({ status: "failed", detail, remedy });
const importing = (path: string): string => `Import ${path} under Settings → Rules → Rulesets.`;
const unmet = (demands: Record<string, boolean>): string =>
  Object.keys(demands)
    .filter((name) => !demands[name])
    .join(", ");

async function checkRules({ problems: { branch, allowsRebase }, protection }: SetUp): Promise<Diagnosis> {
  const { pullRequests, codeOwners, noRebase, noForcePush, noDeletion } = await protection();
  const lacking = unmet({
    "require a pull request": pullRequests,
    "require a code owner's review": codeOwners,
    "forbid merging by rebase": noRebase || allowsRebase === false,
    "block force pushes": noForcePush,
    "block deletion": noDeletion,
  });
  if (lacking) return failed(`The rules for ${branch} do not: ${lacking}.`, importing(rulesetPaths.main));
  return ok(`${branch} changes only by pull request, with its code owners' review.`);
}

async function checkRequiredChecks({ problems: { branch }, app, protection }: SetUp): Promise<Diagnosis> {
  const { checks } = await protection();
  const wanted = requiredChecks(app);
  const missing = wanted.filter((name) => !checks.some((check) => check.name === name));
  if (missing.length > 0)
    return failed(`${branch} does not require: ${missing.join(", ")}.`, importing(rulesetPaths.main));
  const loose = wanted.filter((name) => checks.every((check) => check.name !== name || check.anySource));
  if (loose.length === 0) return ok(`${branch} requires: ${wanted.join(", ")}.`);
  const remedy = `In the ruleset, set the source to ${app ? "your App" : "GitHub Actions"}.`;
  return warning(`Any source may post these required checks: ${loose.join(", ")}.`, remedy);
}

async function checkApprovals({ protection }: SetUp): Promise<Diagnosis> {
  if ((await protection()).dismissesStale) return ok("A push dismisses earlier approvals.");
  const detail = "An approval outlasts later pushes, so an approved typo fix could go on to change a workflow.";
  return failed(detail, importing(rulesetPaths.main));
}

async function checkLedger({ problems }: SetUp): Promise<Diagnosis> {
  const { noForcePush, noDeletion, pullRequests, checks } = await protectionOf(problems, ledgerBranch);
  if (!noForcePush || !noDeletion)
    return failed(`${ledgerBranch} can be rewritten or deleted.`, importing(rulesetPaths.ledger));
  if (!pullRequests && checks.length === 0) return ok(`${ledgerBranch} can only grow.`);
  const detail = `A rule requires pull requests or checks on ${ledgerBranch}, which stops receipts from being pushed.`;
  return warning(detail, "Exclude the branch from that rule, unless the publishing token bypasses it.");
}

function runnersOf({ api, at }: Remote): Promise<{ status: string; labels: { name: string }[] }[]> {
  return api.paginate(api.rest.actions.listSelfHostedRunnersForRepo, { ...at, per_page: 100 });
}

async function checkEvents({ problems, runner, app }: SetUp): Promise<Diagnosis> {
  const rules = await eventRulesOf(problems);
  const passes = (event: string): boolean =>
    rules.every(({ coversAll, allowed }) => !coversAll || allowed.includes(event));
  const needed = app ? siteEvents : [...actionEvents, ...siteEvents];
  const remedy = `Under Settings → Actions → Policies, allow only these events, for all workflows: ${needed.join(", ")}.`;
  // GitHub blocks this one in public repositories until a policy allows it.
  const isBlockedByDefault = (event: string): boolean =>
    event === "pull_request_target" && !problems.isPrivate && !rules.some(({ allowed }) => allowed.includes(event));
  const open = forkEvents.filter(passes);
  if (open.length > 0 && (runner === problems || (await runnersOf(problems)).length > 0)) {
    const detail = `A fork can run its own workflow on your runner, with no sandbox, through: ${open.join(", ")}.`;
    return failed(detail, remedy);
  }
  const blocked = needed.filter((event) => !passes(event) || isBlockedByDefault(event));
  if (blocked.length > 0) return failed(`The workflows need events that are blocked: ${blocked.join(", ")}.`, remedy);
  return ok("The workflows can start, and no fork's workflow can reach the runner.");
}

async function checkRunner({ problems, runner }: SetUp): Promise<Diagnosis> {
  if (runner !== problems && !runner.isPrivate)
    return failed(`${runner.name} is public, so a fork of it can name your runner.`, "Make it private.");
  const ours = (await runnersOf(runner)).filter(({ labels }) =>
    labels.some(({ name }) => name.toLowerCase() === runnerLabel),
  );
  if (ours.length === 0)
    return failed(`${runner.name} has no runner with the label ${runnerLabel}.`, "docs/runners.md has the steps.");
  const online = ours.filter(({ status }) => status === "online").length;
  if (online === 0) return failed(`Every runner of ${runner.name} is offline.`, "Start the runner's service.");
  return ok(`${online} of the ${ours.length} runners of ${runner.name} are online.`);
}

async function checkPages({ problems: { api, at } }: SetUp): Promise<Diagnosis> {
  const pages = (await api.rest.repos.getPages(at).catch(ifMissing))?.data;
  if (pages?.build_type === "workflow") return ok(`The scoreboard is served at ${pages.html_url}`);
  const detail = `Pages ${pages ? "is built from a branch" : "is off"}, so the scoreboard cannot be deployed.`;
  return failed(detail, "Under Settings → Pages, set the source to GitHub Actions.");
}

const checks = {
  "github-rules": checkRules,
  "github-checks": checkRequiredChecks,
  "github-approvals": checkApprovals,
  "github-ledger": checkLedger,
  "github-events": checkEvents,
  "github-runner": checkRunner,
  "github-pages": checkPages,
};

/** A setting that cannot be read is never reported as right. */
function unread(error: Error): Diagnosis {
  const remedy = isPassing(error)
    ? "Try again later."
    : "Use a token that can read the repository's Administration and Pages, and see that its plan has this setting.";
  return warning(`This was not checked. GitHub answered: ${error.message}`, remedy);
}

async function lookUp(api: Remote["api"], name: string): Promise<Hosted> {
  const remote = remoteOf(api, validate(repositorySchema, name, `"${name}"`));
  const { data } = await api.rest.repos.get(remote.at).catch((error: Error) => {
    if (isPassing(error)) throw fault("github-unreachable", `GitHub cannot be reached: ${error.message}`);
    if (httpStatus(error) === 401) throw invalid("bad-token", "GitHub does not accept the token.");
    throw invalid("unknown-repository", `${name} does not exist, or the token may not read it.`);
  });
  const { full_name, default_branch: branch, private: isPrivate, allow_rebase_merge: allowsRebase } = data;
  return { ...remote, name: full_name, branch, isPrivate, allowsRebase };
}

/** Reads a repository's settings, and changes none. */
export async function checkSettings(request: SettingsRequest): Promise<(Diagnosis & { check: string })[]> {
  const { repository, runnerRepository = repository, app } = request;
  const api = clientFor(request.token, request.apiUrl);
  const problems = await lookUp(api, repository);
  const runner = isSameRepository(runnerRepository, repository) ? problems : await lookUp(api, runnerRepository);
  const protection = protectionOf(problems, problems.branch);
  const setUp = { problems, runner, app, protection: () => protection };
  return Promise.all(
    Object.entries(checks).map(async ([check, run]) => ({ check, ...(await run(setUp).catch(unread)) })),
  );
}
