import { refusedVerdict } from "../../judge/shared/verdict.ts";
import { printed, refused } from "../curate/findings.ts";
import { openJudge, type RunOptions } from "../judging/open-judge.ts";
import { approvalsForResults } from "../ledger/approval.ts";
import type { Origin } from "../ledger/receipt.ts";
import { Git } from "../repository/git.ts";
import { pullFromGit, treeOf } from "../repository/pull-source.ts";
import { loadPolicy } from "../repository/repository.ts";
import { type PullContext, requireTrustedProject } from "./context.ts";
import { judgeMaintenance, unjudgedFiles } from "./maintenance.ts";
import { type PullPlan, planPull } from "./plan.ts";
import { judgePolicy } from "./policy-change.ts";
import { judgePrivate } from "./private.ts";
import type { PullResult, Ruled } from "./result.ts";
import { afterReview, othersThan } from "./review.ts";
import { judgeRun } from "./run.ts";
import { judgeSeal } from "./seal.ts";
import { judgeSubmission } from "./submission.ts";

export interface PullRequest extends Pick<RunOptions, "workers" | "progress" | "signal"> {
  /** A clone that holds both refs. */
  repo: string;
  base: string;
  head: string;
  origin: Omit<Origin, "head">;
  /** The maintainers who approve this head. */
  approvers?: string[];
}

/** Runs `work` with a judge on the base branch's policy and pins. */
async function onBase<T>(
  request: PullRequest,
  pull: Omit<PullContext, "judge">,
  needsLean: boolean,
  work: (context: PullContext) => Promise<T>,
): Promise<T & Pick<PullResult, "pins">> {
  const { repo, workers, progress, signal } = request;
  const trusted = treeOf(pull.source, "base");
  const confirm = (await loadPolicy(trusted)).comparator === "required";
  const judge = await openJudge(repo, { confirm, recorded: true, workers, progress, signal }, trusted);
  try {
    const context = { ...pull, judge };
    if (needsLean) await requireTrustedProject(context);
    return { ...(await work(context)), pins: judge.pins() };
  } finally {
    judge.close();
  }
}

async function rule(
  request: PullRequest,
  pull: Omit<PullContext, "judge">,
  plan: Exclude<PullPlan, { kind: "nothing" | "submission" | "private" }>,
): Promise<Ruled & Pick<PullResult, "pins">> {
  const withJudge = (work: (context: PullContext) => Promise<Ruled>): ReturnType<typeof rule> =>
    onBase(request, pull, plan.kind !== "seal", work).catch((error) => ({
      rulings: [refused("", error)],
      entries: [],
    }));
  if (plan.kind === "seal") return withJudge(judgeSeal);
  if (plan.kind === "run") return withJudge(judgeApprovedRun);
  const ruled =
    plan.pinsChanged || plan.problemIds.length > 0
      ? await withJudge((context) => judgeMaintenance(context, plan))
      : { rulings: [], entries: [] };
  const rulings = [...ruled.rulings, ...(plan.policyChanged ? [await judgePolicy(pull.source, pull.approvers)] : [])];
  rulings[0]?.findings.push(...unjudgedFiles(pull.source));
  return { ...ruled, rulings };
}

/** A run is scored at once, so that its reviewers see the score. Nothing of it is stored before they approve. */
async function judgeApprovedRun(context: PullContext): Promise<Ruled> {
  const run = await judgeRun(context);
  if (run.entries.length === 0) return run;
  const needed = approvalsForResults(context.judge.options.policy);
  const rulings = run.rulings.map((ruling) => afterReview(ruling, context.approvers, needed));
  return { rulings, entries: rulings.every(({ outcome }) => outcome === "passed") ? run.entries : [] };
}

/** Judges two git refs. Throws a `Refusal` only if they cannot be read or are too large; any later failure is a verdict. */
export async function judgePull(request: PullRequest): Promise<PullResult> {
  const source = await pullFromGit(new Git(request.repo), request.base, request.head);
  const { base, head } = source.commits;
  const plan = await planPull(source);
  const kind = plan.kind === "private" ? "submission" : plan.kind;
  const result: PullResult = { format: 1, kind, base, head, verdicts: [], entries: [] };
  if (plan.kind === "nothing") return result;
  const { author, coauthors = [] } = request.origin;
  const approvers = [author, ...coauthors].reduce(
    (left, { login }) => othersThan(login, left),
    request.approvers ?? [],
  );
  const pull = { source, origin: { ...request.origin, head }, approvers };
  if (plan.kind === "private") {
    // Lake's progress would name the libraries that the proof imports.
    const quiet = { ...request, progress: undefined };
    const judged = await onBase(quiet, pull, true, (context) => judgePrivate(context, plan.sent)).catch((error) => ({
      verdicts: [refusedVerdict(plan.sent.problem.id, error)],
    }));
    return { ...result, ...judged };
  }
  if (plan.kind !== "submission") {
    const { rulings, ...rest } = await rule(request, pull, plan);
    return { ...result, ...rest, verdicts: rulings.map(printed) };
  }
  const { files } = plan;
  try {
    const needsLean = files.some(({ verdict }) => !verdict);
    return { ...result, ...(await onBase(request, pull, needsLean, (context) => judgeSubmission(context, files))) };
  } catch (error) {
    const ids = files.map((file) => file.problem?.id ?? file.verdict?.problem ?? "");
    return { ...result, verdicts: ids.map((id) => refusedVerdict(id, error)) };
  }
}
