import { startBuild } from "../build/build.ts";
import type { BuildOutcome } from "../build/outcome.ts";
import type { Caller, Engine } from "../engine/engine.ts";
import type { Lane } from "../engine/lane.ts";
import { withSecondTry } from "../engine/second-try.ts";
import { Allowance } from "../sandbox/allowance.ts";
import { type Challenge, type Solution, spellName } from "../shared/challenge.ts";
import { type Definition, fault, Refusal } from "../shared/verdict.ts";
import type { Assignment } from "../toolchain/worker.ts";
import { forbiddenAxioms } from "./audit.ts";
import { Checker, type KernelRefusal } from "./checker.ts";
import { type Confirmers, confirm } from "./confirm.ts";
import { type Evidence, Progress } from "./evidence.ts";
import { replay } from "./replay.ts";
import { type Statement, Statements, signatureOf } from "./statements.ts";

/** Says that the kernel checked a value for every hole of a challenge, on permitted axioms. Only this file can make one. */
class Certificate {
  readonly #evidence: Evidence;

  constructor(evidence: Evidence) {
    this.#evidence = evidence;
  }

  get evidence(): Evidence {
    return this.#evidence;
  }
}

export type { Certificate };

/** A refusal, with what was found on the way to it. */
export type Refused = Refusal & { evidence: Evidence };

export interface VerifyOptions extends Caller {
  /** Who must agree once our replay has passed. */
  confirmers?: Confirmers;
  /** The verdict goes on record, so the checker reads the libraries' own files, and no snapshot of them. */
  recorded?: boolean;
}

const checkerWording = {
  "bad-export": "What Lean handed over is not a well-formed proof",
  "kernel-rejected": "The kernel does not accept the proof",
  "kernel-limit": "The kernel could not finish",
  "signature-mismatch": "What was proved is not the problem's statement",
};

function refusalOf({ stage, code, detail }: KernelRefusal, statement: Statement, built: BuildOutcome): Refusal {
  const hole = statement.holes.find(({ name }) => detail.split(/[ :]/).includes(name))?.name;
  const finding = built.finding(code, `${checkerWording[code]}: ${detail.slice(0, 2000)}`, hole);
  return new Refusal(code === "kernel-limit" ? "exhausted" : "rejected", [finding, ...built.differences()], stage);
}

async function assign(
  { workspace }: Lane,
  { limits, trust, lakeFile }: Challenge,
  imports: string,
): Promise<Assignment> {
  const [program, header] = await Promise.all([workspace.judgeProgram(), workspace.header(imports, lakeFile)]);
  return workspace.snapshots.speedUp({ program, header, limits }, typeof trust === "string");
}

const withoutShortcuts = (assignment: Assignment): Assignment => ({
  ...assignment,
  snapshot: undefined,
  axioms: undefined,
});

/** The judge's one job: a challenge against a solution. No result depends on the order of calls, or on the cache. */
export class Verifier {
  private readonly engine: Engine;
  private readonly statements = new Statements();

  constructor(engine: Engine) {
    this.engine = engine;
  }

  /** Never throws. Hand it any number at once. */
  async verify(challenge: Challenge, solution: Solution, options: VerifyOptions = {}): Promise<Certificate | Refused> {
    let progress = new Progress();
    const attempt = (lane: Lane, assignment: Assignment): Promise<Certificate> => {
      progress = new Progress();
      return this.runStages(lane, assignment, challenge, solution, options, progress);
    };
    try {
      return await this.onLane(challenge, solution.owner, attempt, options);
    } catch (error) {
      return progress.refused(error);
    }
  }

  /** Compiles a challenge alone, and throws a `Refusal` if it is faulty. */
  statement(challenge: Challenge, caller?: Caller): Promise<Statement> {
    const { trust } = challenge;
    const owner = typeof trust === "string" ? "" : trust.proposedBy;
    return this.onLane(
      challenge,
      owner,
      (lane, assignment) => this.statements.get(lane, challenge, assignment),
      caller,
    );
  }

  private onLane<T>(
    challenge: Challenge,
    owner: string,
    work: (lane: Lane, assignment: Assignment) => Promise<T>,
    caller?: Caller,
  ): Promise<T> {
    const { header, path, name } = challenge.module;
    const family = JSON.stringify([owner, header]);
    const once = async (lane: Lane): Promise<T> => {
      const assignment = await assign(lane, challenge, header);
      return work(lane, assignment).finally(() => {
        if (!lane.workspace.isCurrent(assignment.header))
          throw fault("library-changing", "A library changed meanwhile.");
      });
    };
    return this.engine.run(
      { family, group: `${family} ${path} ${spellName(name)}` },
      (lane) => withSecondTry(lane, once),
      caller,
    );
  }

  private async requireSameMeaning(
    lane: Lane,
    checker: Checker,
    proved: Statement,
    original: Challenge,
  ): Promise<void> {
    const assignment = await assign(lane, original, original.module.header);
    const statement = await this.statements.get(lane, original, assignment);
    const reader = lane.start(() => new Checker(lane.workspace, withoutShortcuts(assignment)));
    const meaning = await reader.meaningOf(statement).finally(() => reader.stop());
    if (signatureOf(proved) === signatureOf(statement) && meaning.equals(await checker.meaningOf(proved))) return;
    const message = "The wording that this proof was written for does not mean the same as the problem's statement.";
    throw new Refusal("rejected", [{ code: "stale-statement", message, path: original.module.path }], "signature");
  }

  private async runStages(
    lane: Lane,
    forPreparer: Assignment,
    challenge: Challenge,
    solution: Solution,
    { confirmers, recorded }: VerifyOptions,
    progress: Progress,
  ): Promise<Certificate> {
    const { workspace } = lane;
    const assignment = challenge.spread ? await assign(lane, challenge, challenge.spread.header) : forPreparer;
    const build = startBuild(this.engine, lane, assignment, solution);
    const forChecker = recorded ? withoutShortcuts(assignment) : assignment;
    const checker = lane.keep("checker", solution.owner, forChecker, () => new Checker(workspace, forChecker));
    const statement = await this.statements.get(lane, challenge, forPreparer);
    progress.reach("scan");

    // The checker loads while the solution is built. If that fails, the next `open` says so.
    const loading = checker.open(statement).catch(() => {});
    const built = await build({
      brief: statement,
      solution,
      allowance: progress.allow(new Allowance(challenge.limits.seconds)),
      skipKernel: challenge.trust === "generated",
      onScanned: () => progress.reach("build"),
    }).finally(() => loading);
    progress.noteBuild(built, solution.draft);
    built.requireBuilt(statement, solution.rules);
    progress.reach("replay", challenge.unsigned ? {} : { signature: signatureOf(statement) });

    const allowance = progress.allow(new Allowance(challenge.limits.seconds));
    const checked = await replay(lane, checker, { statement, solution, exported: built.exported }, allowance);
    if ("refusal" in checked) throw refusalOf(checked.refusal, statement, built);
    if (challenge.standsFor) await this.requireSameMeaning(lane, checker, statement, challenge.standsFor);
    const table = !recorded && (await checker.axiomTable(checked.walked));
    if (table) workspace.snapshots.keepAxioms(assignment, table);
    const axioms = checked.axioms.map(({ name }) => name);
    const definitions = statement.holes
      .filter(({ kind }) => kind === "definition")
      .map(({ name, isProof, isPartlyGiven }): Definition => {
        const shown = built.definition(name);
        return isPartlyGiven
          ? { ...shown, plain: false, partlyGiven: true }
          : { ...shown, plain: isProof || checked.plain.includes(name) };
      });
    progress.reach("axioms", { axioms, checkers: ["replay"], ...(definitions.length > 0 && { definitions }) });

    const forbidden = forbiddenAxioms(checked.axioms, challenge.axioms, statement.axioms).slice(0, 50);
    const placed = forbidden.map(({ code, message }) =>
      code === "uses-sorry" ? built.gapFinding(code, message) : built.finding(code, message),
    );
    if (placed.length > 0) throw new Refusal("rejected", placed);

    if (confirmers) {
      progress.reach("comparator");
      const confirmation = { assignment: forChecker, challenge, statement, exported: built.exported, axioms };
      progress.note({ checkers: ["replay", ...(await confirm(lane, confirmers, confirmation))] });
    }
    return new Certificate(progress.finish());
  }
}
