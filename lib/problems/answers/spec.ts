import { LRUCache } from "lru-cache";
import * as z from "zod";
import { digestOf } from "../../../judge/shared/digest.ts";
import { validate } from "../../../judge/shared/json.ts";
import { type Finding, type FindingCode, invalid } from "../../../judge/shared/verdict.ts";
import { digitsOf, type Expression, ExpressionError, hazardOf, type Variable, variable } from "./expression.ts";
import { inLanes, type Lanes } from "./lanes.ts";
import { answerLimits, grouped } from "./limits.ts";
import { type Parsed, parseExpression } from "./parser.ts";
import { countsValues, NoValue, solve, total } from "./solve.ts";
import { contribution, coordinates } from "./translate.ts";

const expression = z.string();
const start = z.int().min(-answerLimits.bound).max(answerLimits.bound);
const stop = z
  .int()
  .min(-answerLimits.bound)
  .max(answerLimits.bound + 1);
const interval = z.tuple([start, stop]);

const specSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("evaluate"), expression }),
  z.strictObject({ kind: z.enum(["count", "sum", "minimum", "maximum", "sequence"]), expression, start, stop }),
  z.strictObject({ kind: z.literal("pairs"), expression, x: interval, y: interval }),
]);

const gridSchema = z
  .strictObject({
    kind: z.enum(["count", "sum"]),
    expression,
    x: interval,
    y: interval.optional(),
    z: interval.optional(),
  })
  .refine((grid) => grid.y || !grid.z, "a second variable is y, and only a third is z");

/** A specification as it is written. Intervals are half-open. */
export type AnswerSpec = z.infer<typeof specSchema> | z.infer<typeof gridSchema>;

export interface Interval {
  start: number;
  stop: number;
}

export interface Spec {
  kind: AnswerSpec["kind"];
  expression: string;
  tree: Expression;
  variables: Variable[];
  /** A variable that the specification does not have is fixed at 0, so every domain is a grid. */
  x: Interval;
  y: Interval;
  z: Interval;
  points: number;
  /** Set where the kernel takes many points at once. */
  lanes?: Lanes;
  /** SHA-256 of the specification's canonical JSON. */
  digest: string;
}

/** The kind and the keys choose the schema, so that a message names what is amiss in the form that was meant. */
function writtenSpec(value: unknown, path: string): AnswerSpec {
  const { kind, x } = Object(value);
  const isGrid = (kind === "count" || kind === "sum") && x !== undefined;
  return validate<AnswerSpec>(isGrid ? gridSchema : specSchema, value, path);
}

function domainOf(written: AnswerSpec): [Variable, Interval][] {
  if (written.kind === "evaluate") return [];
  if ("start" in written) return [["x", { start: written.start, stop: written.stop }]];
  const grid: Partial<Record<Variable, [number, number]>> = written;
  return (["x", "y", "z"] as const).flatMap((name) => {
    const ends = grid[name];
    return ends ? [[name, { start: ends[0], stop: ends[1] }]] : [];
  });
}

/** Point by point the claim is plainer and needs no axiom, so lanes are for where that would take over half a second. */
function lanesFor(spec: Spec): Lanes | undefined {
  const { kind, tree, points } = spec;
  const steps = points * (tree.steps + 3);
  if (kind === "evaluate" || kind === "sequence" || steps <= 200_000) return undefined;
  const lanes = inLanes(contribution(spec), coordinates(spec), points);
  return lanes && lanes.steps < steps ? lanes : undefined;
}

/** The first limit on work or size that the specification as a whole exceeds. */
function excess(spec: Spec): [code: FindingCode, message: string] | undefined {
  const { kind, tree, points, lanes } = spec;
  const { answerDigits, sequenceDigits, steps: maxSteps } = answerLimits;
  const steps = Math.min(lanes?.steps ?? Infinity, points * tree.steps);
  if (steps > maxSteps) {
    return ["work-limit", `Checking this takes ${grouped(steps)} steps; the limit is ${grouped(maxSteps)}.`];
  }
  const terms = BigInt(kind === "sum" ? points : 1);
  const digits = digitsOf({ low: tree.low * terms, high: tree.high * terms });
  if (countsValues(spec) && digits > answerDigits) {
    return ["value-limit", `The answer could have more than ${grouped(answerDigits)} digits.`];
  }
  if (kind === "sequence" && points * digits > sequenceDigits) {
    return ["value-limit", `The terms could have more than ${grouped(sequenceDigits)} digits in all.`];
  }
  return undefined;
}

/** The digests of specifications that passed `tryEveryPoint`. */
const tried = new LRUCache<string, true>({ max: 10_000 });

/** Settles what bounds leave open: whether every point has a value, and whether the pairs fit in an answer. */
function tryEveryPoint(spec: Spec, { hazards }: Parsed, path: string): void {
  const { entries } = answerLimits;
  const mayOverflow = spec.kind === "pairs" && spec.points > entries;
  if ((hazards.size === 0 && !mayOverflow) || tried.has(spec.digest)) return;
  try {
    const { terms } = solve(spec);
    if (mayOverflow && total(terms) > entries) {
      throw invalid("domain-limit", `The answer has more than ${grouped(entries)} pairs. Ask for their count.`, {
        path,
      });
    }
  } catch (error) {
    if (!(error instanceof NoValue)) throw error;
    const point = spec.variables.map((name, axis) => `${name} = ${error.point[axis]}`).join(", ");
    const message = `${hazardOf(error.node)}${point && ` where ${point}`}`;
    throw new ExpressionError("bad-expression", hazards.get(error.node) ?? 1, message);
  }
  tried.set(spec.digest, true);
}

function specOf(written: AnswerSpec, path: string): Spec {
  const domain = domainOf(written);
  for (const [name, { start, stop }] of domain) {
    if (start <= stop) continue;
    throw invalid("bad-interval", `The interval of ${name} starts at ${start}, after it stops at ${stop}.`, { path });
  }
  const { kind, expression } = written;
  const known = new Map(domain.map(([name, { start, stop }]) => [name, variable(name, start, stop)]));
  const parsed = parseExpression(expression, known);
  const points = domain.reduce((product, [, { start, stop }]) => product * (stop - start), 1);
  const most = kind === "sequence" ? answerLimits.entries : answerLimits.points;
  if (points > most) {
    throw invalid("domain-limit", `The domain has ${grouped(points)} points; the limit is ${grouped(most)}.`, { path });
  }
  const origin = { start: 0, stop: 1 };
  const grid = { x: origin, y: origin, z: origin, ...Object.fromEntries(domain), variables: [...known.keys()], points };
  const spec: Spec = { kind, expression, tree: parsed.tree, ...grid, digest: digestOf(written) };
  spec.lanes = lanesFor(spec);
  const exceeded = excess(spec);
  if (exceeded) throw invalid(...exceeded, { path });
  tryEveryPoint(spec, parsed, path);
  return spec;
}

/** Throws an `invalid` refusal. `path` is the file that holds the specification, if one does. */
export function parseSpec(value: unknown, path = "spec"): Spec {
  try {
    return specOf(writtenSpec(value, path), path);
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    const { code, column, message } = error;
    throw invalid(code, `In the expression at column ${column}: ${message}.`, { column });
  }
}

/** Whoever asks for the `minimum` of `x*x - 14*x + 60` most likely wants its least value, which is not what it means. */
export function numberForCondition({ kind, tree }: Spec): Finding | undefined {
  const isCondition = tree.op === "and" || tree.op === "or" || (tree.low >= 0n && tree.high <= 1n);
  if (isCondition || (kind !== "minimum" && kind !== "maximum")) return undefined;
  const best = kind === "minimum" ? "least" : "greatest";
  const message =
    `\`${kind}\` asks for the ${best} x that meets a condition, not for the ${best} value of an expression. ` +
    `This expression is a number. To ask for the ${best} x where it is not 0, end it with \`!= 0\`.`;
  return { code: "not-a-condition", message };
}

/** For a specification that is being posed. One that a problem or a receipt already holds is still judged. */
export function requireCondition(spec: Spec): void {
  const finding = numberForCondition(spec);
  if (finding) throw invalid(finding.code, finding.message);
}
