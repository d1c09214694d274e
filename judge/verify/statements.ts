import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import { type Brief, outlineSchema } from "../build/brief.ts";
import type { Lane } from "../engine/lane.ts";
import { Allowance } from "../sandbox/allowance.ts";
import { type Challenge, spellName, type Trust } from "../shared/challenge.ts";
import { digestOf, sha256 } from "../shared/digest.ts";
import { atLeastDefault } from "../shared/limits.ts";
import { errorFindings, leanMessagesSchema } from "../shared/messages.ts";
import { byteOffset, mebibyte, TextMap } from "../shared/text.ts";
import { invalid, Refusal } from "../shared/verdict.ts";
import type { Entry } from "../toolchain/cache.ts";
import { save } from "../toolchain/snapshots.ts";
import { type Assignment, Worker } from "../toolchain/worker.ts";
import type { Workspace } from "../toolchain/workspace.ts";

const replySchema = z.union([
  outlineSchema.extend({ axioms: z.array(z.string()), exportBytes: z.int(), meaningBytes: z.int() }),
  z.object({ errors: leanMessagesSchema }),
  z.object({ noHole: z.int() }),
]);

/** What a challenge says, once Lean has elaborated it. */
export interface Statement extends Brief {
  /** The digest of the holes' types and of every definition that they reach. */
  signature: string;
  /** The digest of the values of the definitions that are partly given, if there are any. */
  givenParts?: string;
  /** The axioms under the holes' types. */
  axioms: string[];
  trust: Trust;
}
type Compiled = Omit<Statement, "key" | "module" | "trust">;

/** The process that compiles challenges. It never sees a solution. */
class Preparer extends Worker {
  /** The one folder that it may write to, if what it compiles is trusted. */
  readonly outbox: string | undefined;

  constructor(workspace: Workspace, assignment: Assignment, trusted: boolean) {
    const outbox = trusted ? workspace.cache.staging() : undefined;
    super(workspace, "preparer", assignment, { writable: outbox ? [outbox] : [] });
    this.outbox = outbox;
    if (outbox) void this.session.process.ended.then(() => workspace.cache.discard(outbox));
  }

  async compile({ module, holes: asked, spread, trust, limits, unsigned = false }: Challenge): Promise<Compiled> {
    const { text, path } = module;
    if (asked.length === 0)
      throw invalid("no-hole", "The challenge has no hole, so there is nothing to show.", { path });
    const holes = asked === "everything" ? [] : asked;
    const inBytes = (offset?: number): number | undefined => offset && byteOffset(text, offset);
    const wanted = holes.map((hole) => ({ ...hole, offset: inBytes(hole.offset), negates: inBytes(hole.negates) }));
    const allowance = typeof trust === "string" ? this.ourTime() : new Allowance(limits.seconds);
    const fields = {
      module: spellName(module.name),
      modules: spread?.modules.map(spellName) ?? [],
      holes: wanted,
      unsigned,
    };
    const reply = await this.within(allowance, (session) => session.ask("prepare", fields, replySchema, text));
    if ("errors" in reply)
      throw new Refusal("invalid", errorFindings(reply.errors, { code: "statement-error", path }, new TextMap(text)));
    if ("noHole" in reply) {
      const { name, offset: start = 0, kind = "named theorem or definition", negates } = holes[reply.noHole] ?? {};
      if (name !== undefined)
        throw invalid("no-hole", `The challenge does not declare the ${kind} \`${name}\`.`, { path });
      const message = `This \`sorry\` is not the value of ${negates === undefined ? `a ${kind}` : "the claim's negation"}.`;
      throw invalid("no-theorem", message, { path, ...new TextMap(text).place({ start, stop: start }) });
    }
    const { payload, exportBytes, meaningBytes, ...facts } = reply;
    const exported = Buffer.from(payload.subarray(0, exportBytes));
    // The audit looks into a hole that is imported, and would blame its `sorry` on the statement.
    const axioms = spread ? [] : facts.axioms;
    const meaning = payload.subarray(exportBytes, exportBytes + meaningBytes);
    const parts = payload.subarray(exportBytes + meaningBytes);
    const givenParts = parts.length > 0 ? sha256(parts) : undefined;
    return { ...facts, axioms, exported, signature: sha256(meaning), givenParts };
  }
}

export function holeNames({ holes }: Statement): Record<"theorems" | "definitions", string[]> {
  const named = (wanted: string): string[] => holes.filter(({ kind }) => kind === wanted).map(({ name }) => name);
  return { theorems: named("theorem"), definitions: named("definition") };
}

/** Equal for two statements that ask the same, down to what is given of each definition and whether it must compute. */
export function signatureOf({ signature, givenParts, holes }: Statement): string {
  const computable = holes.map((hole) => hole.computable);
  if (givenParts) return digestOf([signature, computable, givenParts, holes.map((hole) => hole.isPartlyGiven)]);
  return computable.includes(true) ? digestOf([signature, computable]) : signature;
}

function read({ folder }: Entry, importsId?: string): Compiled {
  const facts = JSON.parse(readFileSync(join(folder, "facts.json"), "utf8")) as Compiled;
  const file = join(folder, "preamble.snapshot");
  const preambleSnapshot = importsId !== undefined && existsSync(file) ? { file, importsId } : undefined;
  return { ...facts, exported: readFileSync(join(folder, "statement.export")), preambleSnapshot };
}

/** Compiles challenges. Only what a trusted one gives goes into the cache on disk. */
export class Statements {
  private readonly recent = new LRUCache<string, Compiled>({
    maxSize: 32 * mebibyte,
    sizeCalculation: ({ exported, commands }) => exported.length + 100 * commands.length + 4096,
  });

  /** Throws an `invalid` refusal if the challenge is faulty. */
  async get(lane: Lane, challenge: Challenge, assignment: Assignment): Promise<Statement> {
    const { module, holes, spread = null, trust, unsigned = false } = challenge;
    const { program, header, snapshot } = assignment;
    const key = digestOf([program.id, header.key, module.name, module.text, holes, spread, trust, unsigned]);
    // A preamble's snapshot points into one copy of the imports' snapshot, and is of no use without it.
    const entryKey = `${key}-${snapshot?.id ?? "plain"}`;
    const compiled = this.recent.get(entryKey) ?? (await this.obtain(lane, challenge, assignment, entryKey));
    this.recent.set(entryKey, compiled);
    return { ...compiled, key, module, trust };
  }

  private async obtain(lane: Lane, challenge: Challenge, given: Assignment, key: string): Promise<Compiled> {
    const { workspace } = lane;
    const { cache, statementsGroup } = workspace;
    const { trust, module } = challenge;
    const stored = trust === "trusted" && cache.find(statementsGroup, key);
    if (stored) return read(stored, given.snapshot?.id);

    const isOurs = typeof trust === "string";
    const assignment = isOurs ? { ...given, limits: atLeastDefault(given.limits) } : given;
    const owner = JSON.stringify([isOurs || trust, module.name]);
    const preparer = lane.keep("preparer", owner, assignment, () => new Preparer(workspace, assignment, isOurs));
    const compiled = await preparer.compile(challenge);
    if (trust !== "trusted") return compiled;

    const staged = cache.staging(preparer.outbox);
    const { exported, ...facts } = compiled;
    const file = join(staged, "preamble.snapshot");
    const wanted = facts.preambleEnd > 0 && given.snapshot !== undefined;
    if (wanted && (await save(preparer, "savePreamble", { file, key }))) rmSync(file, { force: true });
    // A save that stalls ends the preparer, and its folder goes with it.
    if (!preparer.alive) return compiled;
    writeFileSync(join(staged, "facts.json"), JSON.stringify(facts));
    writeFileSync(join(staged, "statement.export"), exported);
    return read(cache.publish(statementsGroup, key, staged), given.snapshot?.id);
  }
}
