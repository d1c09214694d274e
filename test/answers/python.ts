import { execFileSync } from "node:child_process";
import fc from "fast-check";

const script = `
import json, sys, warnings
warnings.simplefilter("ignore")
getattr(sys, "set_int_max_str_digits", lambda _: None)(0)

def answer(spec):
    code = compile(spec["expression"].strip(), "spec", "eval")
    at = lambda **names: int(eval(code, {"__builtins__": {}}, names))
    kind = spec["kind"]
    if kind == "evaluate":
        return str(at())
    if kind == "pairs":
        pairs = [[x, y] for x in range(*spec["x"]) for y in range(*spec["y"]) if at(x=x, y=y)]
        return {"count": len(pairs), "pairs": pairs}
    domain = range(spec["start"], spec["stop"])
    if kind == "sequence":
        return [str(at(x=x)) for x in domain]
    if kind == "sum":
        return str(sum(at(x=x) for x in domain))
    true = [x for x in domain if at(x=x)]
    return str({"count": len(true), "minimum": min(true, default="none"), "maximum": max(true, default="none")}[kind])

print(json.dumps([answer(spec) for spec in json.load(sys.stdin)]))
`;

/** The right answer to each specification, by python3's own reading of the expression. */
export function answersByPython(specs) {
  return JSON.parse(execFileSync("python3", ["-c", script], { input: JSON.stringify(specs), maxBuffer: 2 ** 28 }));
}

/** Parentheses are left out at random, so the text, not the generator's tree, decides the precedence. */
function expressions(variables) {
  const literal = fc.oneof(
    { weight: 5, arbitrary: fc.nat(12) },
    fc.constantFrom(99, 100, 1000, "0x1F", "1_0"),
    fc.bigInt(0n, 10n ** 25n),
  );
  const divisor = fc.constantFrom(1, 2, 3, 7, 10, 97, 10n ** 20n + 39n);
  const operator = fc.constantFrom(..."+ - * + - * < <= > >= == != and or".split(" "));
  const leaf = fc.oneof(literal.map(String), ...variables.flatMap((name) => [fc.constant(name), fc.constant(name)]));
  const wrapped = (inner) => fc.tuple(inner, fc.boolean()).map(([text, wrap]) => (wrap ? `(${text})` : text));
  let level = leaf;
  for (let depth = 0; depth < 4; depth++) {
    const part = wrapped(level);
    level = fc.oneof(
      leaf,
      { weight: 6, arbitrary: fc.tuple(part, operator, part).map((words) => words.join(" ")) },
      { weight: 2, arbitrary: fc.tuple(part, fc.constantFrom("//", "%"), divisor).map((words) => words.join("")) },
      fc
        .tuple(part, fc.nat(5))
        .map(([base, exponent]) => `${/\*\*\d$|[/%]\d+$/.test(base) ? `(${base})` : base}**${exponent}`),
      { weight: 2, arbitrary: fc.tuple(fc.constantFrom("-", "-", "+"), part).map((words) => words.join("")) },
      part.map((text) => `(not ${text})`),
    );
  }
  return fc.tuple(fc.constantFrom("", "", "", "not "), level).map((words) => words.join(""));
}

const start = fc.oneof(
  { weight: 4, arbitrary: fc.integer({ min: -14, max: 4 }) },
  fc.constantFrom(-1e6, -100, 999_950),
);
const interval = (most) => fc.tuple(start, fc.nat(most)).map(([from, length]) => [from, from + length]);
const kind = fc.constantFrom("sequence", "sequence", "sequence", "count", "sum", "minimum", "maximum");

const specs = fc.oneof(
  fc.record({ kind: fc.constant("evaluate"), expression: expressions([]) }),
  fc.record({ kind: fc.constant("pairs"), expression: expressions(["x", "y"]), x: interval(12), y: interval(12) }),
  {
    weight: 6,
    arbitrary: fc
      .tuple(kind, expressions(["x"]), interval(40))
      .map(([kind, expression, [start, stop]]) => ({ kind, expression, start, stop })),
  },
);

/** ANSWERS_SEED tries other samples. */
export const seed = Number(process.env.ANSWERS_SEED ?? 1);

export function randomSpecs(numRuns) {
  return fc.sample(specs, { seed, numRuns, unbiased: true });
}
