import pMap from "p-map";
import type { Finding, Verdict } from "../../judge/shared/verdict.ts";
import type { Judge } from "../judging/judge.ts";
import type { LedgerEntry } from "../ledger/ledger.ts";
import { makeReceipt, type Outline, originSchema, receiptEntry } from "../ledger/receipt.ts";
import type { Result } from "../ledger/standings.ts";
import { type Problem, statementDigest } from "../problems/problem.ts";
import type { Git } from "../repository/git.ts";
import { notice } from "./findings.ts";
import { creditMoves, type History, hasFailed, reverify } from "./history.ts";
import { rewordingOf, sealedRevision } from "./rewording.ts";

export interface Reverified extends Verdict {
  receipt: string;
  author: string;
}

/** Enough to keep the workers busy, and few enough that a problem's proofs are never all in memory. */
export const proofsAtOnce = { concurrency: 32 };

/** Results that no maintainer has taken back. */
async function liveResults(history: History, problem: Problem): Promise<Result[]> {
  if (problem.retracted) return [];
  return (await history.standings(problem)).results.filter(({ standing }) => standing !== "retracted");
}

/** Those of them that were accepted or approved. */
export async function standingResults(history: History, problem: Problem): Promise<Result[]> {
  return (await liveResults(history, problem)).filter(({ standing }) => standing !== "needs-review");
}

/** Says what follows if the proofs that failed are retracted. Nothing does so by itself. */
export async function movesWithout(history: History, problem: Problem, failed: Outline[]): Promise<Finding[]> {
  if (failed.length === 0) return [];
  const retractions = failed.map(({ id }) => ({ receipt: id, reason: "It no longer passes." }));
  const retracted_credits = [...((problem.retracted_credits as object[] | undefined) ?? []), ...retractions];
  const moves = creditMoves(
    await history.standings(problem),
    await history.standings({ ...problem, retracted_credits }),
  );
  if (moves.length === 0) return [];
  return [notice("credit-moves", `${problem.id}: if what no longer passes is retracted, ${moves.join("; ")}.`)];
}

function remarks(receipt: Outline, problem: Problem, { signature }: Verdict): Finding[] {
  const old = notice("old-revision", "This proof was judged against its own revision, which has since been replaced.");
  const moved = notice("meaning-changed", "The statement no longer elaborates to what it did when this was accepted.");
  // The signature of a bounded answer is that of a theorem which the judge words as it likes.
  const then = problem.kind === "answer" ? undefined : receipt.verdict.signature;
  return [
    ...(receipt.statement === statementDigest(problem) ? [] : [old]),
    ...(signature && then && signature !== then ? [moved] : []),
  ];
}

/** The review that a result asks for again has been given. */
function afterApproval(verdict: Verdict, approvers: string[] | undefined): Verdict {
  if (verdict.status !== "needs-review" || !approvers) return verdict;
  const approved = notice("approved", `This result was approved by ${approvers.join(", ")}.`);
  return { ...verdict, status: "accepted", findings: [approved, ...verdict.findings.filter(({ notice }) => notice)] };
}

/** Judges a problem's accepted proofs again, in order of priority. */
export async function reverifyProblem(
  judge: Pick<Judge, "judge">,
  history: History,
  problem: Problem,
): Promise<Reverified[]> {
  const judgeAgain = async ({ receipt, approvers }: Result) => ({
    receipt,
    verdict: afterApproval(await reverify(judge, await history.open(receipt), problem), approvers),
  });
  const judged = await pMap(await standingResults(history, problem), judgeAgain, proofsAtOnce);
  const failed = judged.filter(({ verdict }) => hasFailed(verdict)).map(({ receipt }) => receipt);
  const moves = await movesWithout(history, problem, failed);
  return judged.map(({ receipt, verdict }) => ({
    ...verdict,
    findings: [...verdict.findings, ...remarks(receipt, problem, verdict), ...(receipt === failed[0] ? moves : [])],
    receipt: receipt.id,
    author: receipt.author.login,
  }));
}

/** Records for the rewordings that reached the trusted branch without having been judged in a pull request. */
export async function missedRewordings(
  judge: Judge,
  git: Git,
  history: History,
  problem: Problem,
): Promise<LedgerEntry[]> {
  if (problem.retracted) return [];
  const { receipts, seals } = history.recordsOf(problem.id);
  const [revisions, current, time] = [
    await history.revisions(problem),
    statementDigest(problem),
    new Date().toISOString(),
  ];
  const lapsed = [...seals, ...receipts].filter((deed) => !revisions.follows(deed, current));
  const entries: LedgerEntry[] = [];
  for (const deed of new Map(lapsed.map((each) => [each.statement, each])).values()) {
    const old = "hash" in deed ? await sealedRevision(git, "HEAD", deed) : (await history.open(deed)).posed;
    const rewording = old && (await rewordingOf(judge, old, problem, time));
    if (rewording) entries.push(rewording);
  }
  return entries;
}

/**
 * New receipts, in the solver's name and time, for results that waited for a sound kernel and no longer need to.
 * `hold` is the rule that made them wait.
 */
export async function clearedReceipts(
  judge: Judge,
  history: History,
  problem: Problem,
  hold: (verdict: Verdict) => Verdict,
): Promise<LedgerEntry[]> {
  const results = await liveResults(history, problem);
  const source = ({ solver, receipt }: Result): string => `${solver} ${receipt.claim} ${receipt.head}`;
  const cleared = new Set(results.filter(({ standing }) => standing !== "needs-review").map(source));
  const waiting = results.filter((result) => !cleared.has(source(result)));
  const clear = async (result: Result): Promise<LedgerEntry[]> => {
    const old = await history.open(result.receipt);
    const codes = old.verdict.findings.map(({ code }) => code);
    if (!old.posed || !codes.includes("kernel-needs-review") || codes.includes("wording-needs-review")) return [];
    const posed = { ...old.posed, reviewAnswers: problem.reviewAnswers } as Problem;
    const verdict = hold(await reverify(judge, { ...old, posed }, problem));
    if (verdict.status !== "accepted") return [];
    const judged = { ...old, problem: posed, verdict, pins: judge.pins(), policy: judge.options.policy };
    return [receiptEntry(makeReceipt(originSchema.parse(old), judged))];
  };
  return (await pMap(waiting, clear, proofsAtOnce)).flat();
}
