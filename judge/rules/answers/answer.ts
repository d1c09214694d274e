import type { Node, ValueNode } from "@humanwhocodes/momoa";
import { parseJsonTree } from "../json.ts";
import { invalid } from "../verdict.ts";
import { answerLimits, grouped } from "./limits.ts";
import type { Spec } from "./spec.ts";
import { answerShapes } from "./wording.ts";

export type Pair = [x: bigint, y: bigint];

/** Pairs are sorted, so two answers that say the same are equal. */
export type Answer = bigint | "none" | bigint[] | { count: bigint; pairs: Pair[] };

function byXThenY([x1, y1]: Pair, [x2, y2]: Pair): number {
  return Number(x1 - x2 || y1 - y2);
}

/** Reads the text of answer.json. Throws an `invalid` refusal unless it has the shape that the kind asks for. */
export function parseAnswer({ kind }: Spec, text: string, path: string): Answer {
  const refuse = ({ loc: { start } }: Node, message: string, code = "malformed-answer"): never => {
    throw invalid(code, message, { path, line: start.line, endLine: start.line, column: start.column });
  };
  const misshapen = (node: Node): never => refuse(node, `The answer must be ${answerShapes[kind]}.`);

  const integer = (node: ValueNode): bigint => {
    if (node.type !== "Number" && node.type !== "String") return misshapen(node);
    const written = node.type === "String" ? node.value : text.slice(node.loc.start.offset, node.loc.end.offset);
    const digits = /^[+-]?(\d+)$/.exec(written)?.[1];
    if (digits === undefined) {
      const rule = "Write an integer in decimal digits, with no point, exponent, space or separator.";
      return refuse(node, `The answer must be ${answerShapes[kind]}. ${rule}`);
    }
    if (digits.length <= answerLimits.answerDigits) return BigInt(written);
    return refuse(node, `An integer may have at most ${grouped(answerLimits.answerDigits)} digits.`, "answer-limit");
  };

  const list = (node: ValueNode): ValueNode[] => {
    if (node.type !== "Array") return misshapen(node);
    if (node.elements.length <= answerLimits.points) return node.elements.map(({ value }) => value);
    return refuse(node, `A list may have at most ${grouped(answerLimits.points)} entries.`, "answer-limit");
  };

  const pair = (node: ValueNode): Pair => {
    const [x, y, ...rest] = list(node);
    return x && y && rest.length === 0 ? [integer(x), integer(y)] : misshapen(node);
  };

  const { body } = parseJsonTree(text, path);
  if (kind === "sequence") return list(body).map(integer);
  if (kind !== "pairs") {
    const isNone = (kind === "minimum" || kind === "maximum") && body.type === "String" && body.value === "none";
    return isNone ? "none" : integer(body);
  }
  const [count, pairs] = membersOf(body, ["count", "pairs"]) ?? [];
  return count && pairs ? { count: integer(count), pairs: list(pairs).map(pair).sort(byXThenY) } : misshapen(body);
}

/** The values of an object's keys, if it has no others. */
export function membersOf(node: ValueNode, keys: string[]): (ValueNode | undefined)[] | undefined {
  if (node.type !== "Object") return undefined;
  const members = new Map(node.members.map(({ name, value }) => [name.type === "String" ? name.value : "", value]));
  return [...members.keys()].every((key) => keys.includes(key)) ? keys.map((key) => members.get(key)) : undefined;
}
