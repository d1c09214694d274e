import { execFileSync } from "node:child_process";
import fc from "fast-check";

const script = `
import ast, itertools, json, math, sys, warnings
warnings.simplefilter("ignore")
getattr(sys, "set_int_max_str_digits", lambda _: None)(0)

def is_prime(n):
    return n > 1 and all(n % d for d in range(2, math.isqrt(n) + 1))

def whole(value):
    if isinstance(value, float):
        raise ValueError
    return value

class WholePowers(ast.NodeTransformer):
    def visit_BinOp(self, node):
        self.generic_visit(node)
        return ast.Call(ast.Name("whole", ast.Load()), [node], []) if isinstance(node.op, ast.Pow) else node

known = {f.__name__: f for f in [abs, min, max, math.gcd, math.isqrt, math.comb, math.factorial, is_prime, whole]}
scope = {"__builtins__": {}, "isprime": is_prime, **known}

def answer(spec):
    tree = WholePowers().visit(ast.parse(spec["expression"].strip(), mode="eval"))
    code = compile(ast.fix_missing_locations(tree), "spec", "eval")
    at = lambda **names: int(eval(code, scope, names))
    kind = spec["kind"]
    if kind == "evaluate":
        return str(at())
    if kind == "pairs":
        pairs = [[x, y] for x in range(*spec["x"]) for y in range(*spec["y"]) if at(x=x, y=y)]
        return {"count": len(pairs), "pairs": pairs}
    if "x" in spec:
        grid = itertools.product(*(range(*spec[name]) for name in "xyz" if name in spec))
        values = (at(**dict(zip("xyz", point))) for point in grid)
        return str(sum(values if kind == "sum" else map(bool, values)))
    domain = range(spec["start"], spec["stop"])
    if kind == "sequence":
        return [str(at(x=x)) for x in domain]
    if kind == "sum":
        return str(sum(at(x=x) for x in domain))
    true = [x for x in domain if at(x=x)]
    return str({"count": len(true), "minimum": min(true, default="none"), "maximum": max(true, default="none")}[kind])

def answer_or_null(spec):
    try:
        return answer(spec)
    except (ZeroDivisionError, ValueError, OverflowError):
        return None

print(json.dumps([answer_or_null(spec) for spec in json.load(sys.stdin)]))
`;

/** The right answer to each specification, by python3's own reading of it; null where a point has no integer value. */
export function answersByPython(specs) {
  return JSON.parse(execFileSync("python3", ["-c", script], { input: JSON.stringify(specs), maxBuffer: 2 ** 28 }));
}

/** Some of these keep an argument in range, some guard it, and some leave it to chance. */
function beyondBasics(operand) {
  // biome-ignore format: a table
  const form = fc.constantFrom(
    "abs(A)", "min(A, B)", "max(A, B)", "max(A, 1, B)", "gcd(A, B)", "gcd(A, 360, B)", "isqrt(A)", "isqrt(abs(A))",
    "is_prime(A)", "isprime((A) % 9973)", "factorial((A) % 14)", "factorial(min(A, 6))", "comb((A) % 40, (B) % 9)",
    "comb(abs(A), (B) % 4)", "comb(A, min(B, 3))", "(A) // (B)", "(A) % (B)", "(A) // (2*(B) + 1)", "(A) % (2*(B) - 1)",
    "(A) // -3", "(A) % -7", "((B) and (A) % (B))", "((B) and (A) // (B))", "(A)**((B) % 4)", "(-1)**abs(A)",
    "2**min(A, 20)", "((A) % 3 - 1)**abs(B)", "((B) < 0 or (A)**min(B, 3))", "((A) >= 0 and isqrt(A))",
  );
  return fc
    .tuple(form, operand, operand)
    .map(([text, a, b]) => text.replace(/[AB]/g, (name) => (name === "A" ? a : b)));
}

/** Parentheses are left out at random, so the text, not the generator's tree, decides the precedence. */
function expressions(variables, isBasic) {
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
  for (let depth = 0; depth < (isBasic ? 4 : 3); depth++) {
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
      ...(isBasic ? [] : [{ weight: 12, arbitrary: beyondBasics(level) }]),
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

const onLine = (kind, expression, interval) =>
  fc.tuple(kind, expression, interval).map(([kind, expression, [start, stop]]) => ({ kind, expression, start, stop }));
const onGrid = (kinds, expression, axes) => fc.record({ kind: fc.constantFrom(...kinds), expression, ...axes });

const small = (isBasic) =>
  fc.oneof(
    fc.record({ kind: fc.constant("evaluate"), expression: expressions([], isBasic) }),
    onGrid(["pairs"], expressions(["x", "y"], isBasic), { x: interval(12), y: interval(12) }),
    { weight: 6, arbitrary: onLine(kind, expressions(["x"], isBasic), interval(40)) },
  );

const spanning = (length) =>
  fc.constantFrom(0, 1, -7, -length >> 1, -1e6, 1e6 - length).map((from) => [from, from + length]);
const triples = (axis) =>
  onGrid(["count", "sum", "sum"], expressions(["x", "y", "z"]), { x: axis(29), y: axis(27), z: axis(25) });

const families = {
  basic: small(true),
  small: fc.oneof(
    { weight: 6, arbitrary: small(false) },
    triples((most) => interval(most >> 2)),
  ),
  /** Enough points for lanes, and for a last row that is not full. */
  large: fc.oneof(
    onLine(fc.constantFrom("sum", "sum", "sum", "count", "minimum", "maximum"), expressions(["x"]), spanning(20_001)),
    onGrid(["pairs", "sum"], expressions(["x", "y"]), { x: spanning(140), y: spanning(151) }),
    triples(spanning),
  ),
};

/** ANSWERS_SEED tries other samples. */
export const seed = Number(process.env.ANSWERS_SEED ?? 1);

export function randomSpecs(family, numRuns) {
  return fc.sample(families[family], { seed, numRuns, unbiased: true });
}
