import { type Finding, refusedVerdict, type Verdict } from "../../judge/shared/verdict.ts";
import { notice } from "../curate/findings.ts";
import { rewordingOf, sealedRevision, sealReport } from "../curate/rewording.ts";
import { approvalEntry } from "../ledger/approval.ts";
import type { LedgerEntry } from "../ledger/ledger.ts";
import { hasPassed, makeReceipt, type Receipt, receiptEntry } from "../ledger/receipt.ts";
import { entersStatement } from "../private/redact.ts";
import { type Problem, statementDigest } from "../problems/problem.ts";
import type { PullContext } from "./context.ts";
import { type Gated, type Passed, staleStatement } from "./gated.ts";
import { mergedOriginal } from "./merged.ts";
import { privateCopies } from "./private-copies.ts";
import type { Outcome } from "./result.ts";
import { afterApprovals, heldForKernel } from "./review.ts";

export interface Judged {
  /** The revision that the verdict is about. */
  problem: Problem;
  verdict: Verdict;
  rewording?: LedgerEntry;
}

/** A merge base may be any commit of a merged branch, which nobody need have read. */
async function wasOnTrustedBranch({ source }: PullContext, earlier: Problem): Promise<boolean> {
  const revision = { problem: earlier.id, statement: statementDigest(earlier) };
  return (await sealedRevision(source.git, source.commits.base, revision)) !== undefined;
}

/** Work on an earlier wording is judged against that wording, so that its names and line numbers still fit. */
export async function judgeFile(context: PullContext, file: Passed, secret = false): Promise<Judged> {
  const { judge, origin } = context;
  const { claim, problem, earlier, submission } = file;
  const isComparable =
    earlier &&
    (earlier.kind === "answer") === (problem.kind === "answer") &&
    (await wasOnTrustedBranch(context, earlier));
  const rewording = isComparable ? await rewordingOf(judge, earlier, problem, origin.time) : undefined;
  if (earlier && !rewording)
    return { problem, verdict: { ...refusedVerdict(problem.id, staleStatement(problem.id, claim)), claim } };
  const proposed = earlier !== undefined || (secret && entersStatement(submission));
  const standsFor = earlier && problem.kind !== "answer" ? problem : undefined;
  const attempt = { problem: earlier ?? problem, submission, submitter: origin.head, proposed, standsFor };
  const { verdict } = await judge.judge(attempt);
  // Only on the way to a pass do the checkers compare the two.
  return { problem: attempt.problem, verdict, rewording: hasPassed({ verdict }) ? rewording : undefined };
}

function answerNotice({ verdict, submission }: Receipt): Finding[] {
  const isReviewed = verdict.findings.some(
    ({ code }) => code === "answer-needs-review" || code === "wording-needs-review",
  );
  return isReviewed && submission ? [notice("answer-given", `The answer is:\n${submission.answer}`)] : [];
}

function coauthorNotice(receipt: Receipt): Finding[] {
  const logins = receipt.coauthors?.map(({ login }) => login).join(", ");
  return logins && hasPassed(receipt) ? [notice("coauthors", `The credit is shared with ${logins}.`)] : [];
}

interface Settled extends Pick<Judged, "verdict" | "rewording"> {
  receipt: Receipt;
  /** What the receipt of a private proof leaves out. It is only compared. */
  proof?: Pick<Receipt, "submission" | "merged">;
}

/** What is shown and what is recorded, once a solution has its receipt. */
export async function outcomeOf(
  context: PullContext,
  { receipt, verdict, proof, rewording }: Settled,
): Promise<Outcome> {
  const { source, judge, approvers } = context;
  const whole = { ...receipt, ...proof };
  const seal = await sealReport({ judge, git: source.git, base: source.commits.base }, whole);
  const rewordings = [...(rewording ? [rewording] : []), ...seal.entries];
  const copies = await privateCopies(context, whole, rewordings);
  const shown = afterApprovals(verdict, context);
  const approvals = shown.status === verdict.status ? [] : [approvalEntry(receipt, approvers)];
  const notices = [...answerNotice(receipt), ...seal.findings, ...copies.findings, ...coauthorNotice(receipt)];
  return {
    verdicts: [{ ...shown, findings: [...shown.findings, ...notices] }],
    entries: [receiptEntry(receipt), ...approvals, ...rewordings, ...copies.entries],
  };
}

async function settle(context: PullContext, file: Gated): Promise<Outcome> {
  const { source, judge, origin } = context;
  const { problem, claim, submission } = file;
  if (!problem) return { verdicts: file.verdict ? [file.verdict] : [], entries: [] };
  const judged: Judged = file.verdict ? { problem, verdict: file.verdict } : await judgeFile(context, file);
  const verdict = heldForKernel(judged.verdict, problem, judge.options.toolchain);
  const merged = submission && (await mergedOriginal(source, origin.time, problem, submission));
  const rules = { pins: judge.pins(), policy: judge.options.policy };
  const receipt = makeReceipt(origin, { problem: judged.problem, claim, submission, merged, verdict, ...rules });
  return outcomeOf(context, { receipt, verdict, rewording: judged.rewording });
}

export async function judgeSubmission(context: PullContext, files: Gated[]): Promise<Outcome> {
  const outcomes = await Promise.all(files.map((file) => settle(context, file)));
  return {
    verdicts: outcomes.flatMap(({ verdicts }) => verdicts),
    entries: outcomes.flatMap(({ entries }) => entries),
  };
}
