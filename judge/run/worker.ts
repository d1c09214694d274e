import { digestOf } from "../rules/digest.ts";
import { atLeastDefault, type Limits } from "../rules/policy.ts";
import type { Program } from "./program.ts";
import { nothing, type Session } from "./session.ts";
import { findImportsSnapshot, importsGroup } from "./statements.ts";
import { type Header, importFields, type Workspace } from "./workspace.ts";

/** A worker serves only attempts that agree on all of these. */
export interface Assignment {
  header: Header;
  program: Program;
  limits: Limits;
  submitter: string;
}

export function assignmentKey({ header, program, limits, submitter }: Assignment): string {
  return digestOf([header.key, program.id, limits.memoryMB, submitter]);
}

/** A builder or checker process, which keeps its imports and its problem loaded between attempts. */
export class Worker {
  protected readonly session: Session;
  protected readonly limits: Limits;
  protected importsId: string | undefined;
  private readonly workspace: Workspace;
  private readonly assignment: Assignment;
  private imported = false;
  private opened: string | undefined;

  /** Starts at once, so that Lean initialises while the statement is still being prepared. */
  constructor(
    workspace: Workspace,
    assignment: Assignment,
    role: string,
    access: { groups?: string[]; env?: Record<string, string>; writable?: string[] },
  ) {
    const { header, program, limits } = assignment;
    const readable = [importsGroup(header), ...(access.groups ?? [])].map((group) => workspace.cache.group(group));
    this.session = workspace.start(program, role, header, limits.memoryMB, {
      readable,
      env: access.env ?? {},
      writable: access.writable,
    });
    this.workspace = workspace;
    this.assignment = assignment;
    this.limits = limits;
  }

  get alive(): boolean {
    return this.session.process.alive;
  }

  /** Loads the imports once, and runs `open` unless the problem with this key is already loaded. */
  protected async load(key: string, open: () => Promise<unknown>): Promise<void> {
    if (this.opened === key) return;
    this.opened = undefined;
    await this.session.process.within(atLeastDefault(this.limits).seconds, async () => {
      if (!this.imported) {
        const { header, program } = this.assignment;
        const snapshot = findImportsSnapshot(this.workspace, header, program);
        await this.session.ask("import", importFields(header, program, snapshot?.folder), nothing, header.text);
        [this.imported, this.importsId] = [true, snapshot?.id];
      }
      await open();
    });
    this.opened = key;
  }

  stop(): void {
    this.session.process.stop();
  }
}
