import pMap from "p-map";
import { asRefusal, type Finding, type Verdict } from "../../judge/shared/verdict.ts";
import type { Judge } from "../judging/judge.ts";
import type { LedgerEntry } from "../ledger/ledger.ts";
import { hasPassed, type Origin, type Outline, type Receipt } from "../ledger/receipt.ts";
import { isInTime } from "../ledger/seal.ts";
import type { Standings } from "../ledger/standings.ts";
import { sameWording } from "../ledger/wording.ts";
import { type Problem, statementDigest } from "../problems/problem.ts";
import { notice } from "./findings.ts";
import { creditMoves, type History, hasFailed, rejudge, reverify } from "./history.ts";
import { type Meaning, meaningOf } from "./meaning.ts";
import { movesWithout, proofsAtOnce, standingResults } from "./reverification.ts";
import { rewordingOf } from "./rewording.ts";

/** The two sides of a change. The judges differ only if the pins do. */
export interface Comparison {
  history: History;
  before: Judge;
  after: Judge;
  meaningAfter(problem: Problem): Promise<Meaning>;
  /** Who wrote the change. */
  proposer: string;
  /** When it was proposed. */
  time: string;
  /** Receives the rewordings that were found, for the ledger. */
  entries: LedgerEntry[];
}

const listedNames = 100;

interface Rejudged {
  receipt: Outline;
  verdict: Verdict;
}

function proofFinding({ receipt, verdict }: Rejudged): Finding {
  const subject = `${receipt.problem}: the ${receipt.claim} by ${receipt.author.login} (receipt ${receipt.id})`;
  if (hasPassed({ verdict })) return notice("proof-passes", `${subject} still passes.`);
  const cause = verdict.findings[0]?.message.split("\n", 1)[0]?.slice(0, 300) ?? verdict.status;
  return hasFailed(verdict)
    ? notice("proof-fails", `${subject} no longer passes: ${cause}`)
    : notice("not-compared", `${subject} could not be judged again: ${cause}`);
}

async function rejudgeAll(
  history: History,
  problem: Problem,
  judge: (receipt: Receipt) => Promise<Verdict>,
): Promise<Rejudged[]> {
  const settling = (await standingResults(history, problem)).filter(({ settles }) => settles);
  const judgeOne = async ({ receipt }: { receipt: Outline }): Promise<Rejudged> => ({
    receipt,
    verdict: await judge(await history.open(receipt)),
  });
  return pMap(settling, judgeOne, proofsAtOnce);
}

async function meaningFinding({ before, meaningAfter }: Comparison, old: Problem, next: Problem): Promise<Finding> {
  const [then, now] = await Promise.all([meaningOf(before, old).catch(asRefusal), meaningAfter(next).catch(asRefusal)]);
  const firstLine = ({ message }: Error): string => message.split("\n", 1)[0]?.slice(0, 300) ?? "";
  if (then instanceof Error)
    return notice("not-compared", `${old.id} could not be compiled before the change: ${firstLine(then)}`);
  if (now instanceof Error) {
    return now.status === "invalid"
      ? notice("statement-breaks", `${old.id} no longer compiles: ${firstLine(now)}`)
      : notice("not-compared", `${old.id} could not be compiled after the change: ${firstLine(now)}`);
  }
  return then.signature === now.signature
    ? notice("meaning-kept", `${old.id} means what it did.`)
    : notice("meaning-changed", `${old.id} changes meaning: its statement, or a definition under it, is different.`);
}

function movesFinding(id: string, before: Standings, after: Standings): Finding[] {
  const moves = creditMoves(before, after);
  return moves.length === 0 ? [] : [notice("credit-moves", `${id}: once this is merged, ${moves.join("; ")}.`)];
}

export async function creditFinding(history: History, old: Problem, next: Problem): Promise<Finding[]> {
  return movesFinding(old.id, await history.standings(old), await history.standings(next));
}

function sentBy({ author, pull, head }: Origin): string {
  return `${author.login} (${pull ? `#${pull.number}` : `commit ${head.slice(0, 12)}`})`;
}

/** The seals that could still be revealed, and the pull requests that the ledger knows, on a statement that is replaced. */
async function lapsingWork({ history, time }: Comparison, old: Problem, { openSeals }: Standings): Promise<Finding[]> {
  const seals = openSeals.filter((seal) => isInTime(seal, time) || Date.parse(seal.time) > Date.parse(time));
  const [revisions, statement] = [await history.revisions(old), statementDigest(old)];
  const judged = history.receiptsOf(old.id).filter((receipt) => revisions.follows(receipt, statement));
  const pulls = new Set(judged.toSorted((a, b) => Date.parse(b.time) - Date.parse(a.time)).map(sentBy));
  const listed = (names: string[]): string =>
    names.slice(0, listedNames).join(", ") +
    (names.length > listedNames ? ` and ${names.length - listedNames} more` : "");
  const lapsing = `${old.id}: these seals will no longer count: ${listed(seals.map(sentBy))}.`;
  const stale = `${old.id}: these pull requests were judged on the old statement, and must start again: ${listed([...pulls])}.`;
  return [
    ...(seals.length > 0 ? [notice("seals-lapse", lapsing)] : []),
    ...(pulls.size > 0 ? [notice("pulls-lapse", stale)] : []),
  ];
}

/** What a new revision of a problem does to its meaning, its proofs and their credit. */
export async function revisionImpact(comparison: Comparison, old: Problem, next: Problem): Promise<Finding[]> {
  const { history, before, after, proposer, time } = comparison;
  const [meaning, rejudged, standings] = await Promise.all([
    meaningFinding(comparison, old, next),
    rejudgeAll(history, old, (receipt) => rejudge(after, receipt, { ...next, limits: old.limits }, proposer)),
    history.standings(old),
  ]);
  // The record stays if the pull request is closed, so it must hold on the pins that the trusted branch has.
  const mayCarry = meaning.code === "meaning-kept" || sameWording(old, next);
  const rewording = mayCarry ? await rewordingOf(before, old, next, time, true) : undefined;
  if (rewording) comparison.entries.push(rewording);
  const rewordings = [...history.recordsOf(old.id).rewordings, ...(rewording ? [rewording.value] : [])];
  const [from, to] = [old, next].map((problem) => statementDigest(problem).slice(0, 12));
  const carry = notice("credit-carries", `${old.id}: credit, seals and open pull requests follow the new wording.`);
  return [
    notice("revised", `${old.id} gets the revision ${to}. Receipts for ${from} stay, tied to that one.`),
    meaning,
    ...rejudged.map(proofFinding),
    ...movesFinding(old.id, standings, await history.standings(next, { rewordings })),
    ...(rewording ? [carry] : await lapsingWork(comparison, old, standings)),
  ];
}

/** What other pins do to problems whose text stays. What stays the same is only counted. */
export async function pinsImpact(comparison: Comparison, problems: Problem[]): Promise<Finding[]> {
  const { history, after } = comparison;
  const impacts = problems.map(async (problem) => {
    const [meaning, rejudged] = await Promise.all([
      meaningFinding(comparison, problem, problem),
      rejudgeAll(history, problem, (receipt) => reverify(after, receipt, problem)),
    ]);
    const failed = rejudged.filter(({ verdict }) => hasFailed(verdict)).map(({ receipt }) => receipt);
    return [meaning, ...rejudged.map(proofFinding), ...(await movesWithout(history, problem, failed))];
  });
  const findings = (await Promise.all(impacts)).flat();
  const count = (wanted: string): number => findings.filter(({ code }) => code === wanted).length;
  const summary =
    `On the new pins, ${count("meaning-kept")} of ${problems.length} statements mean what they did. ` +
    `Of the accepted proofs, ${count("proof-passes")} still pass and ${count("proof-fails")} do not.`;
  return [
    notice("pins-compared", summary),
    ...findings.filter(({ code }) => !["meaning-kept", "proof-passes"].includes(code)),
  ];
}
