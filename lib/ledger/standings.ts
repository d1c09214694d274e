import { metadataOf } from "../problems/metadata.ts";
import { type Problem, statementDigest } from "../problems/problem.ts";
import { type Likeness, proofKey } from "./copies.ts";
import { type Evidence, examine, revisionsOf } from "./evidence.ts";
import { identify, type KeyOf } from "./people.ts";
import { rankSolvers, type Solver } from "./ranking.ts";
import { hasPassed, type Outline } from "./receipt.ts";
import type { Records } from "./records.ts";
import { retractionsOf } from "./retractions.ts";
import type { Revisions } from "./revisions.ts";
import type { Seal } from "./seal.ts";
import { compareText, groupBy } from "./solver.ts";

/** Whether a result earns credit, or the first reason why it does not. */
export type Standing = "retracted" | "needs-review" | "copy" | "withdrawn" | "old-revision" | "repeat" | "credited";

/** A submission that passed every check. */
export interface Result extends Pick<Evidence, "receipt" | "solver" | "team" | "seal" | "likeness" | "characters"> {
  /** Its priority: the receipt's time, or that of the seal that it reveals. */
  time: string;
  standing: Standing;
  /** Those of the team whom it brings credit for the problem. */
  credited: string[];
  /** The maintainers who approved a result that needed review. */
  approvers?: string[];
  /** It is accepted or approved, not retracted, and about the statement as it stands, whoever has the credit. */
  settles: boolean;
  /** Among the problem's credited results, from 1. Equal times share a place. */
  place?: number;
  /** The maintainers' reason for retracting it. */
  reason?: string;
}

export interface Standings {
  /** In order of priority. Those whose `standing` is "credited" are the credits. */
  results: Result[];
  /** By first solves, then solves. Those with results but no credit come last. */
  solvers: Solver[];
  /** The seals that no result reveals, on statements as they stand, in order of time. */
  openSeals: Seal[];
}

function inOrderOfTime<T extends { time: string }>(items: T[], tieOf: (item: T) => string = JSON.stringify): T[] {
  return items
    .map((item) => ({ item, time: Date.parse(item.time) }))
    .sort((a, b) => a.time - b.time || compareText(tieOf(a.item), tieOf(b.item)))
    .map(({ item }) => item);
}

/** Each receipt that passed, once, in order of time. */
function passedReceipts(receipts: Outline[]): Outline[] {
  const versions = [...groupBy(receipts.filter(hasPassed), ({ id }) => id).values()];
  return inOrderOfTime(
    versions.flatMap((same) => inOrderOfTime(same).slice(0, 1)),
    ({ id }) => id,
  );
}

function resultsOf(
  problem: Problem | undefined,
  all: Evidence[],
  { approvals }: Records,
  revisions: Revisions,
  keyOf: KeyOf,
): Result[] {
  const withdrawn = !problem || metadataOf(problem).retracted !== undefined;
  const statement = problem ? statementDigest(problem) : "";
  const { reasons, trueOriginals } = retractionsOf(problem, all);
  const approvalsOf = groupBy(approvals, ({ author, time, head, claim }) => `${keyOf(author, time)} ${claim} ${head}`);

  const results: Result[] = [];
  const haveCredit = new Set<string>();
  let credits = 0;
  let last: { held: number; place: number } | undefined;
  for (const evidence of all.toSorted((a, b) => a.held - b.held)) {
    const { receipt, solver, team, seal, held, characters } = evidence;
    const reason = reasons.get(proofKey(evidence));
    const likeness: Likeness | undefined = trueOriginals.has(proofKey(evidence)) ? undefined : evidence.likeness;
    const approved = (approvalsOf.get(`${solver} ${receipt.claim} ${receipt.head}`) ?? []).flatMap((approval) => {
      // The team is that of the first receipt, whoever the pull request names by the time of its approval.
      const others = approval.approvers.filter((login) => !team.includes(keyOf({ login }, approval.time)));
      return others.length >= approval.needed && revisions.follows(receipt, approval.statement) ? others : [];
    });
    const approvers = approved.length > 0 ? [...new Set(approved)].sort(compareText) : undefined;
    const accepted = receipt.verdict.status === "accepted" || approvers !== undefined;
    const current = revisions.follows(receipt, statement);
    const bars: [Standing, boolean][] = [
      ["retracted", reason !== undefined],
      ["needs-review", !accepted],
      ["copy", likeness !== undefined && !likeness.near],
      ["withdrawn", withdrawn],
      ["old-revision", !current],
      ["repeat", haveCredit.has(solver)],
    ];
    const standing = bars.find(([, applies]) => applies)?.[0] ?? "credited";
    const credited = standing === "credited" ? team.filter((member) => !haveCredit.has(member)) : [];
    if (standing === "credited") {
      for (const member of credited) haveCredit.add(member);
      credits++;
      if (last?.held !== held) last = { held, place: credits };
    }
    const place = standing === "credited" ? last?.place : undefined;
    const settles = accepted && current && reason === undefined;
    const facts = { receipt, solver, team, seal, characters, likeness, reason, approvers };
    results.push({ ...facts, time: (seal ?? receipt).time, standing, credited, settles, place });
  }
  return results;
}

/** What reading the proofs of one problem shows, in order of time. `records` are that problem's. */
export async function evidenceOf(problem: Problem, records: Records, keyOf: KeyOf): Promise<Evidence[]> {
  const own = { ...records, receipts: passedReceipts(records.receipts), seals: inOrderOfTime(records.seals) };
  return examine(problem, own, await revisionsOf(problem, own), keyOf);
}

/** Who has credit for what. It depends neither on the order of its input nor on duplicates in it. */
export async function standingsOf(
  problems: Problem[],
  records: Records,
  keyOf = identify([...records.receipts.filter(hasPassed), ...records.seals]),
): Promise<Standings> {
  const byProblem = <T extends { problem: string }>(items: T[]): Map<string, T[]> =>
    groupBy(items, ({ problem }) => problem);
  const problemOf = new Map(problems.map((problem) => [problem.id, problem]));
  const [receipts, seals] = [byProblem(passedReceipts(records.receipts)), byProblem(inOrderOfTime(records.seals))];
  const [approvals, rewordings] = [byProblem(records.approvals), byProblem(records.rewordings)];
  const examinations = byProblem(records.examinations ?? []);
  const [all, openSeals]: [Result[][], Seal[][]] = [[], []];
  for (const id of new Set([...receipts.keys(), ...seals.keys()])) {
    const problem = problemOf.get(id);
    const own: Records = {
      receipts: receipts.get(id) ?? [],
      seals: seals.get(id) ?? [],
      approvals: approvals.get(id) ?? [],
      rewordings: rewordings.get(id) ?? [],
      examinations: examinations.get(id),
      open: records.open,
    };
    const revisions = await revisionsOf(problem, own);
    const results = resultsOf(problem, await examine(problem, own, revisions, keyOf), own, revisions, keyOf);
    all.push(results);
    const revealed = new Set(results.map(({ seal }) => seal?.hash));
    const statement = problem ? statementDigest(problem) : "";
    const open = own.seals.filter((seal) => !revealed.has(seal.hash) && revisions.follows(seal, statement));
    openSeals.push([...groupBy(open, ({ hash }) => hash).values()].flatMap((same) => same.slice(0, 1)));
  }
  const results = inOrderOfTime(all.flat(), ({ receipt }) => receipt.id);
  return { results, solvers: rankSolvers(results, keyOf), openSeals: inOrderOfTime(openSeals.flat()) };
}
