/** Has Lean show that two revisions of a problem mean the same, so that credit and seals can follow. */

import { asRefusal, type Finding, type FindingCode } from "../../judge/shared/verdict.ts";
import type { Judge } from "../judging/judge.ts";
import { type LedgerEntry, readLedger } from "../ledger/ledger.ts";
import { hasPassed, type Receipt } from "../ledger/receipt.ts";
import { rewordingEntry } from "../ledger/revisions.ts";
import { isInTime, revealDays, type Seal, sealSchema, sealsFolder } from "../ledger/seal.ts";
import { reveals } from "../ledger/seal-hash.ts";
import { sameWording } from "../ledger/wording.ts";
import { challengePath, type Problem, problemPath, statementDigest } from "../problems/problem.ts";
import { treeAt } from "../repository/commit-tree.ts";
import type { Git } from "../repository/git.ts";
import { loadProblem } from "../repository/repository.ts";
import { notice, rethrowFault } from "./findings.ts";
import { History } from "./history.ts";
import { type Meaning, meaningOf } from "./meaning.ts";

/**
 * The record that lets credit pass from `old` to `next`, if both mean the same on the judge's pins. `next` is the
 * trusted branch's unless it is `proposed`. `old` may come from anywhere, and is never trusted.
 */
export async function rewordingOf(
  judge: Judge,
  old: Problem,
  next: Problem,
  time: string,
  proposed = false,
): Promise<ReturnType<typeof rewordingEntry> | undefined> {
  if (!sameWording(old, next)) {
    // Each has a preparer of its own, so a text can lie about itself but not about another.
    const alone = (problem: Problem): Promise<Meaning> => meaningOf(judge, problem, statementDigest(problem));
    const meanings = Promise.all([alone(old), proposed ? alone(next) : meaningOf(judge, next)]);
    const [then, now] = (await meanings.catch(rethrowFault)) ?? [];
    if (!then || then.signature !== now?.signature) return undefined;
  }
  return rewordingEntry(old, next, time, judge.pins());
}

const searchedCommits = 200;

/** A seal names its revision only by digest, so the text is looked for in the history of the trusted branch. */
export async function sealedRevision(
  git: Git,
  base: string,
  seal: Pick<Seal, "problem" | "statement">,
): Promise<Problem | undefined> {
  const paths = [problemPath(seal.problem), challengePath(seal.problem)];
  const commits = await git.text([
    "rev-list",
    "--first-parent",
    `--max-count=${searchedCommits}`,
    base,
    "--",
    ...paths,
  ]);
  for (const commit of commits.split("\n").filter(Boolean)) {
    const problem = await loadProblem(treeAt(git, commit), seal.problem).catch(rethrowFault);
    if (problem && statementDigest(problem) === seal.statement) return problem;
  }
  return undefined;
}

interface SealReport {
  findings: Finding[];
  entries: LedgerEntry[];
}

function report(code: FindingCode, message: string, entries: LedgerEntry[] = []): SealReport {
  return { findings: [notice(code, message)], entries };
}

/** A pull request may hold a thousand proofs, and the ledger is read once for all of them. */
const onRecord = new WeakMap<Git, { seals: Promise<Seal[]>; history?: Promise<History> }>();

/** The author's seals on the problem, in order of time. Receipts are read only if the problem has any seal. */
async function sealsOf(git: Git, { problem, author, time }: Receipt): Promise<{ own: Seal[]; history?: History }> {
  const ledger = onRecord.get(git) ?? { seals: readLedger(git, sealsFolder, sealSchema) };
  onRecord.set(git, ledger);
  const seals = (await ledger.seals).filter((seal) => seal.problem === problem);
  if (seals.length === 0) return { own: [] };
  ledger.history ??= History.read(git);
  const history = await ledger.history;
  const own = seals.filter((seal) => history.keyOf(seal.author, seal.time) === history.keyOf(author, time));
  return { own: own.sort((a, b) => Date.parse(a.time) - Date.parse(b.time)), history };
}

/** Says whether a result takes the time of its author's seal, and carries the seal over a rewording. */
export async function sealReport(
  { judge, git, base }: { judge: Judge; git: Git; base: string },
  receipt: Receipt,
): Promise<SealReport> {
  const { posed, time, pins } = receipt;
  if (!hasPassed(receipt) || !posed) return { findings: [], entries: [] };
  // The verdict does not depend on the ledger, and must not be lost with it.
  const found = await sealsOf(git, receipt).catch(asRefusal);
  if (found instanceof Error) return report("not-compared", `The ledger's seals could not be read: ${found.message}`);
  const { own, history } = found;
  if (!history || own.length === 0) return { findings: [], entries: [] };
  const unused = (cause: string): SealReport => report("seal-unused", `${cause} So this counts from its own time.`);
  const matching = own.filter((seal) => reveals(receipt, seal));
  if (matching.length === 0) return unused("This is not the very proof that you sealed, salt included.");
  const inTime = matching.filter((seal) => isInTime(seal, time));
  if (inTime.length === 0) return unused(`A seal must be revealed within ${revealDays} days.`);
  const revisions = await history.revisions(posed);
  for (const seal of inTime) {
    const revealed = `This reveals your seal, and counts from ${seal.time}.`;
    if (revisions.follows({ ...seal, pins }, receipt.statement)) return report("seal-revealed", revealed);
    const sealed = await sealedRevision(git, base, seal);
    const rewording = sealed && (await rewordingOf(judge, sealed, posed, time, true));
    if (rewording) return report("seal-revealed", revealed, [rewording]);
  }
  return unused("The statement was revised after you sealed this proof, and is not known to mean the same.");
}
