import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { Exited } from "../sandbox/supervisor.ts";
import { atLeastDefault } from "../shared/limits.ts";
import { fault, Refusal } from "../shared/verdict.ts";
import type { Cache, Entry } from "./cache.ts";
import { nothing } from "./session.ts";
import { type Assignment, Worker } from "./worker.ts";
import type { Workspace } from "./workspace.ts";

const stalledMs = 1500;
/** Without /proc a stall looks like work, so only a long wait counts as one. */
const unobservedMs = 60_000;

/** Sends a request that writes a snapshot. Snapshots only save time, so a failure is returned and not thrown. */
export async function save(worker: Worker, op: string, fields: object): Promise<Error | undefined> {
  const { process } = worker.session;
  let [ticks, watchdog]: [number, NodeJS.Timeout?] = [-1];
  // Saving waits on every promise in Lean's state, and a library may hold one that is never kept.
  const stopIfStalled = (): void => {
    const before = ticks;
    ticks = process.usage().processorTicks;
    if (ticks === before) process.stop(fault("judge-fault", "Lean waited for ever while it saved a snapshot."));
  };
  try {
    await worker.within(worker.ourTime(), (session) => {
      watchdog = setInterval(stopIfStalled, process.usage().tasks > 0 ? stalledMs : unobservedMs);
      return session.ask(op, fields, nothing);
    });
    return undefined;
  } catch (error) {
    return error as Error;
  } finally {
    clearInterval(watchdog);
  }
}

const failuresGroup = "snapshot-failures";
/** A snapshot's address is a hash, so a failure may be bad luck. */
const retryAfterMs = 24 * 60 * 60 * 1000;

function readFailure(cache: Cache, key: string): string | undefined {
  const entry = cache.find(failuresGroup, key);
  if (!entry) return undefined;
  const path = join(entry.folder, "reason.txt");
  if (statSync(path).mtimeMs > Date.now() - retryAfterMs) return readFileSync(path, "utf8");
  cache.discard(entry.folder);
  return undefined;
}

/** Why imports are loaded the slow way on this machine, if they are. */
export function snapshotFailures(cache: Cache): string[] {
  return readdirSync(cache.group(failuresGroup)).flatMap((key) => readFailure(cache, key) ?? []);
}

/** Making a snapshot costs what it saves in three runs. */
const putOffMarks = ["seen-1", "seen-2", "seen-3"];

const groupOf = ({ header }: Assignment): string => `imports-${header.key}`;
const failureKey = ({ header, program }: Assignment): string => `${header.key}-${program.id}`;

/** What the cache holds about a set of imports to save time: a snapshot of them, and the axioms under their constants. */
export class ImportSnapshots {
  private readonly workspace: Workspace;
  /** A try that failed stays here for a while, or each attempt of a batch would pay for another. */
  private readonly making = new LRUCache<string, Promise<Entry | undefined>>({ max: 1000, ttl: 600_000 });

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  /** Adds both to an assignment. A missing snapshot is made, but only for a header that is `trusted`. */
  async speedUp(assignment: Assignment, trusted: boolean): Promise<Assignment> {
    const { cache } = this.workspace;
    const [group, { id }] = [groupOf(assignment), assignment.program];
    let snapshot = cache.find(group, id);
    if (!snapshot && trusted && readFailure(cache, failureKey(assignment)) === undefined) {
      const making = this.making.get(group) ?? this.make(assignment).catch(() => undefined);
      this.making.set(group, making, { noUpdateTTL: true });
      snapshot = await making;
      if (snapshot) this.making.delete(group);
    }
    const axioms = assignment.header.libraries.identity === "" ? undefined : cache.find(group, `${id}-axioms`);
    return { ...assignment, snapshot, axioms: axioms && join(axioms.folder, "axioms.table") };
  }

  private isPutOff(group: string): boolean {
    const { cache, options } = this.workspace;
    const mark = options.oneOff && putOffMarks.find((key) => !cache.find(group, key));
    if (mark) cache.replace(group, mark, "seen", "");
    return Boolean(mark);
  }

  /** In a process of its own, which gives its memory back. Whatever is wrong with the imports, the preparer names next. */
  private async make(assignment: Assignment): Promise<Entry | undefined> {
    if (this.isPutOff(groupOf(assignment))) return undefined;
    const { cache } = this.workspace;
    const [folder, id] = [cache.staging(), randomUUID()];
    const limits = atLeastDefault(assignment.limits);
    const saver = new Worker(this.workspace, "saver", { ...assignment, limits }, { writable: [folder] });
    const failure = await save(saver, "saveImports", { folder, key: id });
    saver.stop();
    if (!failure) return cache.publish(groupOf(assignment), assignment.program.id, folder, id);
    cache.discard(folder);
    this.noteFailure(assignment, failure);
    return undefined;
  }

  /** If Lean itself could not write or read a snapshot, nobody tries again today. Other causes pass by themselves. */
  noteFailure(assignment: Assignment, error: unknown): void {
    const crashed = error instanceof Exited && error.crashed;
    const refused = error instanceof Refusal && error.findings[0]?.code === "judge-fault";
    if (!(crashed || refused) || /no space left/i.test(error.message)) return;
    if (assignment.snapshot) this.workspace.cache.discard(assignment.snapshot.folder);
    const reason = `${assignment.header.text.trim().replaceAll("\n", ", ") || "No imports"}: ${error.message}`;
    this.workspace.cache.replace(failuresGroup, failureKey(assignment), "reason.txt", reason);
  }

  keepAxioms(assignment: Assignment, table: Buffer): void {
    this.workspace.cache.replace(groupOf(assignment), `${assignment.program.id}-axioms`, "axioms.table", table);
  }
}
