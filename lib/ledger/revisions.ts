import * as z from "zod";
import { digestOf } from "../../judge/shared/digest.ts";
import { type Pins, pinsSchema } from "../../judge/shared/pins.ts";
import { type Problem, statementDigest } from "../problems/problem.ts";
import { entryPath, type LedgerEntry } from "./entry.ts";
import type { Outline } from "./receipt.ts";
import { groupBy } from "./solver.ts";
import { wordingOf } from "./wording.ts";

export const rewordingsFolder = "rewordings";

const revisionSchema = z.object({ statement: z.hash("sha256"), wording: z.hash("sha256") });

export function revisionOf(problem: Problem): z.infer<typeof revisionSchema> {
  return { statement: statementDigest(problem), wording: wordingOf(problem) };
}

/** Lean found that two revisions of a problem mean the same, on these pins. */
export const rewordingSchema = z.object({
  format: z.literal(2),
  problem: z.string(),
  from: revisionSchema,
  to: revisionSchema,
  time: z.iso.datetime(),
  pins: pinsSchema,
});
export type Rewording = z.infer<typeof rewordingSchema>;

/** The pins that a statement's meaning can depend on. */
const pinsKey = ({ lean, libraries, project }: Pins): string =>
  digestOf([lean, libraries.map(({ name, rev }) => [name, rev]), project ?? null]);

export function rewordingEntry(
  old: Problem,
  next: Problem,
  time: string,
  pins: Pins,
): LedgerEntry & { value: Rewording } {
  const [from, to] = [revisionOf(old), revisionOf(next)];
  const id = digestOf([next.id, from, to, pinsKey(pins)]);
  return { path: entryPath(rewordingsFolder, id), value: { format: 2, problem: next.id, from, to, time, pins } };
}

/** Something that was done on one revision of a problem: a result or a seal. */
interface Deed {
  statement: string;
  time: string;
  /** A seal has none until it is revealed. */
  pins?: Pins;
  claim?: Outline["claim"];
  verdict?: Outline["verdict"];
}

/** The signature of a disproof is that of the negation, so it says nothing about a proof. */
const meaningKey = ({ claim, verdict }: Deed): string | undefined =>
  verdict?.signature && `${claim} ${verdict.signature}`;

/** What is known, without Lean, of which revisions of one problem mean the same. */
export class Revisions {
  private readonly stepsFrom: Map<string, { from: string; to: string; time: number; pins: string }[]>;
  private readonly wordings = new Map<string, string>();
  private readonly judgedOn = new Map<string | undefined, Set<string>>();

  constructor(rewordings: Rewording[], receipts: Outline[]) {
    const steps = rewordings.map(({ from, to, time, pins }) => ({
      from: from.wording,
      to: to.wording,
      time: Date.parse(time),
      pins: pinsKey(pins),
    }));
    this.stepsFrom = groupBy(steps, ({ from }) => from);
    for (const { from, to } of rewordings) for (const revision of [from, to]) this.add(revision);
    for (const receipt of receipts) {
      const key = meaningKey(receipt);
      // An answer goes into the statement, so one that nobody has read could give it any signature.
      if (!key || receipt.verdict.status !== "accepted") continue;
      this.judgedOn.set(key, (this.judgedOn.get(key) ?? new Set<string>()).add(receipt.statement));
    }
  }

  has(statement: string): boolean {
    return this.wordings.has(statement);
  }

  add({ statement, wording }: { statement: string; wording?: string }): void {
    if (wording) this.wordings.set(statement, wording);
  }

  /**
   * Whether the deed counts on the revision `target`. A rewording leads only forwards. It carries what existed when
   * Lean compared the two, and later work on the same pins: on others, the two texts may have parted in meaning.
   */
  follows(deed: Deed, target: string): boolean {
    if (deed.statement === target) return true;
    const wording = (statement: string): string => this.wordings.get(statement) ?? statement;
    const reached = new Set([deed.statement, ...(this.judgedOn.get(meaningKey(deed)) ?? [])].map(wording));
    const [time, pins] = [Date.parse(deed.time), deed.pins && pinsKey(deed.pins)];
    for (const from of reached) {
      for (const step of this.stepsFrom.get(from) ?? []) {
        if (time <= step.time || (pins ?? step.pins) === step.pins) reached.add(step.to);
      }
    }
    return reached.has(wording(target));
  }
}
