import type { Supervised } from "../sandbox/supervisor.ts";
import { mebibyte } from "../shared/text.ts";
import type { Assignment, Worker } from "../toolchain/worker.ts";
import type { Workspace } from "../toolchain/workspace.ts";

/** A worker that has gained this much since its first job is replaced, so that none grows for ever. */
const maxGrowthBytes = 256 * mebibyte;

/** One process of a lane. */
export interface Held {
  process: Supervised;
  /** Set if it is kept between jobs. */
  kept?: { role: string; key: string; worker: Worker };
  /** Whether the job in hand has used it. */
  inHand: boolean;
  usedAt: number;
  /** Its private memory when last measured, and after its first job. */
  bytes: number;
  firstBytes?: number;
}

/** The processes that serve one job at a time, kept warm for as long as that is safe. */
export class Lane {
  readonly workspace: Workspace;
  /** Whether the job in hand got a worker that had served an earlier one. */
  reused = false;
  private readonly warm: number;
  /** The one used longest ago comes first. */
  private readonly held = new Set<Held>();
  private haltedBy: Error | undefined;
  private measuredAt = 0;

  /** It keeps up to `warm` workers for each role. */
  constructor(workspace: Workspace, warm: number) {
    this.workspace = workspace;
    this.warm = warm;
  }

  /** A warm worker for this role with the same assignment and `owner`, or else a new one. */
  keep<W extends Worker>(role: string, owner: string, assignment: Assignment, start: () => W): W {
    if (this.haltedBy) throw this.haltedBy;
    const { header, program, limits, snapshot } = assignment;
    const key = JSON.stringify([header.key, program.id, limits.memoryMB, snapshot?.id ?? null, owner]);
    const inRole = this.alive().filter(({ kept }) => kept?.role === role);
    const known = inRole.find(({ kept }) => kept?.key === key);
    if (known?.kept) {
      known.firstBytes ??= known.process.usage().privateBytes;
      if (known.bytes - known.firstBytes <= maxGrowthBytes) {
        this.reused = true;
        this.held.delete(known);
        this.held.add(Object.assign(known, { inHand: true }));
        return known.kept.worker as W;
      }
    }
    (known ?? inRole.at(-this.warm))?.process.stop();
    const worker = start();
    this.hold(worker.session.process, { role, key, worker });
    return worker;
  }

  /** A worker that ends with the lane, if its caller has not stopped it by then. */
  start<W extends Worker>(start: () => W): W {
    const worker = start();
    this.hold(worker.session.process);
    return worker;
  }

  /** Counts a process as the job's, which then ends with it. */
  hold(process: Supervised, kept?: Held["kept"]): void {
    const held = { process, kept, inHand: true, usedAt: 0, bytes: 0 };
    this.held.add(held);
    void process.ended.then(() => this.held.delete(held));
    if (!this.haltedBy) return;
    process.stop(this.haltedBy);
    throw this.haltedBy;
  }

  private alive(): Held[] {
    return [...this.held].filter(({ process }) => process.alive);
  }

  /** Its processes. Only those that have worked since the last call are measured again. */
  measure(): Held[] {
    const alive = this.alive();
    for (const held of alive)
      if (held.inHand || held.usedAt >= this.measuredAt) held.bytes = held.process.usage().privateBytes;
    this.measuredAt = performance.now();
    return alive;
  }

  /** Ends the processes that the job in hand has used. It may start others. */
  close(cause?: Error): void {
    for (const { process, inHand } of this.held) if (inHand) process.stop(cause);
    this.reused = false;
  }

  /** Ends the job in hand. */
  halt(cause: Error): void {
    this.haltedBy ??= cause;
    this.close(cause);
  }

  /** Makes ready for the next job, and returns what halted this one. */
  release(): Error | undefined {
    const { haltedBy } = this;
    for (const held of this.held) if (held.inHand) Object.assign(held, { inHand: false, usedAt: performance.now() });
    [this.haltedBy, this.reused] = [undefined, false];
    return haltedBy;
  }
}
