import * as z from "zod";
import type { Allowance } from "../sandbox/allowance.ts";
import { Exited } from "../sandbox/supervisor.ts";
import { type Solution, type SolutionModule, spellName } from "../shared/challenge.ts";
import { digestOf } from "../shared/digest.ts";
import { leanMessagesSchema, lineAndColumn } from "../shared/messages.ts";
import { byteOffset } from "../shared/text.ts";
import { type Finding, Refusal } from "../shared/verdict.ts";
import { Garbled, nothing, type Session } from "../toolchain/session.ts";
import { type Assignment, Worker } from "../toolchain/worker.ts";
import type { Workspace } from "../toolchain/workspace.ts";
import type { Brief } from "./brief.ts";
import { type ParsedCommand, parsedCommandSchema, SubmittedFile } from "./structure.ts";

const begunSchema = z.union([z.object({ continuesPreamble: z.literal(true) }), parsedCommandSchema]);

/** The problem's definitions of which the solution has another version. Missing if there is no export. */
const exportedSchema = z.object({ changed: z.array(z.string()).optional() });

const finishedSchema = exportedSchema.extend({
  messages: leanMessagesSchema,
  goals: leanMessagesSchema,
  holes: z.array(
    z.object({ name: z.string(), range: z.tuple([lineAndColumn, lineAndColumn]).nullable(), computable: z.boolean() }),
  ),
  /** The parts of a compiled module, with the size of each. */
  files: z.array(z.tuple([z.string().regex(/^module(?:\.[a-z]+){1,2}$/), z.int().min(0)])).default([]),
});

/** What a builder says of one module. */
export interface Report extends z.infer<typeof finishedSchema> {
  /** Why the scan stopped at a command, or refused a `sorry` of a draft and went on. */
  objections: Finding[];
  /** Whether every command ran. */
  complete: boolean;
}

export interface BuildJob {
  brief: Brief;
  solution: Solution;
  allowance: Allowance;
  /** Leaves the kernel to the checker alone. Only for proofs that never rely on the kernel saying no. */
  skipKernel: boolean;
  onScanned(): void;
}

/** Only a metaprogram can end Lean early, crash it or talk over it. A kill from outside is our fault. */
function isSabotage(error: unknown): boolean {
  if (!(error instanceof Exited)) return error instanceof Garbled;
  return error.code <= 128 || error.code >= 160 || error.crashed;
}

/** The challenge's text that a free solution may repeat unscanned: whole commands, and each hole up to its `sorry`. */
function givenText({ module, commands, holes }: Brief): { givenCommands: string[]; givenHeads: string[] } {
  const bytes = Buffer.from(module.text);
  const cut = (range: [number, number]): string => bytes.toString("utf8", ...range);
  const heads = holes.flatMap(({ head }) => (head ? [head] : []));
  const whole = commands.filter(([start]) => !heads.some(([headStart]) => headStart === start));
  return { givenCommands: whole.map(cut), givenHeads: heads.map(cut) };
}

/** Sandbox 1, where submitted code runs. It can refuse a solution, but never accept one. */
export class Builder extends Worker {
  constructor(workspace: Workspace, assignment: Assignment, folders: string[] = []) {
    super(workspace, "builder", assignment, {
      readable: [workspace.cache.group(workspace.statementsGroup), ...folders],
    });
  }

  /** Scans each command of a module, and then runs it. The payload is the `output`, unless there were errors. */
  async build(
    job: BuildJob,
    module: SolutionModule,
    output: "export" | "module",
  ): Promise<Report & { payload: Buffer }> {
    const file = new SubmittedFile(module);
    await this.readChallenge(job.brief);
    const run = async (sharePreamble: boolean): Promise<(Report & { payload: Buffer }) | undefined> => {
      await this.open(job.brief, module, sharePreamble);
      return this.guarded(job, module, async (session) => {
        const first = await this.begin(job, module);
        return "continuesPreamble" in first ? undefined : this.scanAndRun(session, job, file, first, output);
      });
    };
    const built = (await run(module === job.solution.main)) ?? (await run(false));
    if (!built) throw new Garbled("A Lean process would not start on the file.");
    return built;
  }

  /** The export of a solution whose modules are compiled. */
  async collect(job: BuildJob, compiled: Assignment["compiled"]): Promise<{ changed?: string[]; payload: Buffer }> {
    const { main } = job.solution;
    await this.readChallenge(job.brief);
    const fields = { modules: [spellName(main.name)], compiled };
    return this.guarded(job, main, (session) => session.ask("collect", fields, exportedSchema));
  }

  private async guarded<T>(job: BuildJob, module: SolutionModule, work: (session: Session) => Promise<T>): Promise<T> {
    try {
      return await this.within(job.allowance, work);
    } catch (error) {
      if (!job.solution.rules.metaprograms || !isSabotage(error)) throw error;
      const finding = new SubmittedFile(module).finding(
        "no-proof",
        "Lean was ended or disturbed before it gave a proof.",
      );
      throw new Refusal("rejected", [finding]);
    }
  }

  private readChallenge({ key, holes, exported }: Brief): Promise<void> {
    return this.load("challenge", key, (session) => session.ask("challenge", { holes }, nothing, exported));
  }

  /** Goes on from the end of the challenge's preamble if the module starts with the same text, else from its imports. */
  private open(brief: Brief, { name, text, header }: SolutionModule, sharePreamble: boolean): Promise<void> {
    const { preambleEnd, preambleSnapshot: saved } = brief;
    const preamble = Buffer.from(brief.module.text).toString("utf8", 0, preambleEnd);
    const module = spellName(name);
    if (!sharePreamble || preambleEnd === 0 || !text.startsWith(preamble)) {
      // Files that start with the same imports then share this step.
      const start = text.startsWith(header.trimEnd()) ? header.trimEnd() : text;
      const key = digestOf([module, start]);
      return this.load("start", key, (session) => session.ask("open", { module, boundary: 0 }, nothing, start));
    }
    const snapshot = saved && saved.importsId === this.assignment.snapshot?.id ? saved.file : undefined;
    const fields = { module, snapshot, boundary: preambleEnd };
    const key = digestOf([module, preamble, preambleEnd]);
    return this.load("start", key, (session) => session.ask("open", fields, nothing, brief.module.text));
  }

  private begin(
    { brief, solution, skipKernel }: BuildJob,
    module: SolutionModule,
  ): Promise<z.infer<typeof begunSchema>> {
    const { text, slots, standalone } = module;
    const settings = {
      slots: slots?.map(({ start, stop }) => [byteOffset(text, start), byteOffset(text, stop)]),
      ...(slots ? { givenCommands: [], givenHeads: [] } : givenText(brief)),
      solutionModules: solution.others.map(({ name }) => spellName(name)),
      standalone,
      showGoals: solution.draft === true,
      keepExamples: brief.holes.length === 0,
    };
    return this.session.ask("begin", { settings, skipKernel }, begunSchema, text);
  }

  private async scanAndRun(
    session: Session,
    { brief, solution, onScanned }: BuildJob,
    file: SubmittedFile,
    first: ParsedCommand,
    wanted: string,
  ): Promise<Report & { payload: Buffer }> {
    const objections: Finding[] = [];
    for (let command = first; ; command = await session.ask("step", {}, parsedCommandSchema)) {
      const found = file.objections(command, solution.rules, brief.ownNames);
      objections.push(...found.map(({ finding }) => finding));
      const complete = found.every(({ isGap }) => isGap && solution.draft);
      if (complete && !command.isLast) continue;
      if (complete) onScanned();
      // Even after an objection we wait for what has started, or it would run on into the next attempt.
      const fields = { runPending: complete, output: complete ? wanted : "nothing" };
      const finished = await session.ask("finish", fields, finishedSchema).catch((error: unknown) => {
        throw objections.length > 0 && error instanceof Refusal && error.status === "exhausted"
          ? new Refusal("rejected", objections, "scan")
          : error;
      });
      return { ...finished, messages: [...command.messages, ...finished.messages], objections, complete };
    }
  }
}
