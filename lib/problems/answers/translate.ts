import { type Bounds, type Expression, magnitudeOf, mostChosen, type UnaryFunction, variable } from "./expression.ts";
import { max, min, modulo } from "./integers.ts";
import { countsValues } from "./solve.ts";
import type { Interval, Spec } from "./spec.ts";
import { named, number, operation, shared, type Term } from "./term.ts";

/**
 * Writes expressions as terms over `Nat`, whose operations the kernel hands to GMP; on `Int` it would unfold a
 * pattern match at every step. A value that may be negative is carried with a bias added.
 */

/** A power of ten, so that it does not give away the value of a constant expression. */
export function biasOf({ low }: Bounds): bigint {
  return low < 0n ? 10n ** BigInt(String(-low).length) : 0n;
}

const [zero, one] = [number(0), number(1)];
const isZero = (term: Term): boolean => term.op === "number" && term.most === 0n;
const atMost = (most: bigint, term: Term): Term => (term.fixed ? term : { ...term, most: min(most, term.most) });

const add = (a: Term, b: Term): Term => operation("add", a.most + b.most, a, b);
const cut = (a: Term, b: Term): Term => operation("cut", a.most, a, b);
const mul = (a: Term, b: Term): Term => operation("mul", a.most * b.most, a, b);
const div = (a: Term, b: Term): Term => operation("div", b.fixed && b.most > 0n ? a.most / b.most : a.most, a, b);
const mod = (a: Term, b: Term): Term => operation("mod", min(a.most, b.most), a, b);
const pow = (a: Term, b: Term): Term => operation("pow", max(a.most ** b.most, 1n), a, b);
const pick = (test: Term, yes: Term, no: Term): Term => operation("pick", max(yes.most, no.most), test, yes, no);
const beq = (a: Term, b: Term): Term => operation("beq", 1n, a, b);
const ble = (a: Term, b: Term): Term => operation("ble", 1n, a, b);
const both = (a: Term, b: Term): Term => operation("both", 1n, a, b);
const either = (a: Term, b: Term): Term => operation("either", 1n, a, b);
const fails = (a: Term): Term => operation("fails", 1n, a);
const least = (a: Term, b: Term): Term => atMost(b.most, operation("sub", a.most, a, cut(a, b)));
const greatest = (a: Term, b: Term): Term => atMost(max(a.most, b.most), add(a, cut(b, a)));

function added(terms: Term[]): Term {
  const [first = zero, ...rest] = terms.filter((term) => !isZero(term));
  return rest.reduce(add, first);
}

/** The terms in `plus`, less those in `minus`, and a constant. The caller knows that this is not negative. */
function net(plus: Term[], minus: Term[], constant: bigint): Term {
  const above = added(constant > 0n ? [...plus, number(constant)] : plus);
  const below = added(constant < 0n ? [...minus, number(-constant)] : minus);
  return isZero(below) ? above : operation("sub", above.most, above, below);
}

/** How far `a`, the term for `node`, is above 0, and how far below. One of the two is 0. */
function parts(node: Bounds, a: Term): [positive: Term, negative: Term] {
  const p = number(biasOf(node));
  if (isZero(p)) return [a, zero];
  return [atMost(max(node.high, 0n), cut(a, p)), atMost(-node.low, cut(p, a))];
}

const magnitude = (node: Bounds, a: Term): Term => atMost(magnitudeOf(node), added(parts(node, a)));
const isNegative = (node: Bounds, a: Term): Term => fails(ble(number(biasOf(node)), a));
const positivePart = (node: Expression): Term => parts(node, numberTerm(node))[0];
const absolute = (node: Expression): Term => shared("a", numberTerm(node), (a) => magnitude(node, a));

function signed(negative: Term, size: Term, bias: bigint): Term {
  return shared("s", size, (s) => pick(negative, cut(number(bias), s), net([s], [], bias)));
}

function product(left: Expression, right: Expression, bias: bigint): Term {
  const [p, q] = [biasOf(left), biasOf(right)];
  const [first, second] = [numberTerm(left), numberTerm(right)];
  if (p === 0n && q === 0n) return mul(first, second);
  const times = (factor: bigint, term: Term): Term => (factor === 0n ? zero : mul(number(factor), term));
  // (a - p)(b - q) = ab - qa - pb + pq
  return shared("a", first, (a) =>
    shared("b", second, (b) => net([mul(a, b)], [times(q, a), times(p, b)], p * q + bias)),
  );
}

function power(base: Expression, exponent: Expression, bias: bigint): Term {
  // Of 0, 1 and -1, only the powers 0, 1 and 2 differ, and the kernel refuses a huge exponent.
  const isCyclic = (exponent.op !== "literal" || exponent.high > 10_000n) && magnitudeOf(base) <= 1n;
  const reduced = (e: Term): Term => pick(beq(e, zero), zero, cut(number(2), mod(e, number(2))));
  const written = isCyclic ? shared("e", positivePart(exponent), reduced) : positivePart(exponent);
  if (biasOf(base) === 0n) return pow(numberTerm(base), written);
  return shared("a", numberTerm(base), (a) => {
    if (!written.fixed) {
      const negative = (e: Term): Term => both(isNegative(base, a), beq(mod(e, number(2)), one));
      return shared("e", written, (e) => signed(negative(e), pow(magnitude(base, a), e), bias));
    }
    const [positive, negative] = parts(base, a);
    if (written.most % 2n === 0n) return pow(magnitude(base, a), written);
    return net([pow(positive, written)], [pow(negative, written)], bias);
  });
}

function division(op: "//" | "%", left: Expression, right: Expression, bias: bigint): Term {
  const [p, first, second] = [biasOf(left), numberTerm(left), numberTerm(right)];
  if (right.low > 0n && (second.fixed || p === 0n)) {
    // With a bias that the divisor divides, `Nat.div` and `Nat.mod` round as Python does.
    const padding = modulo(-p, right.low);
    const dividend = net([first], [], padding);
    if (op === "%") return mod(dividend, second);
    return net([div(dividend, second)], [], bias - (p + padding) / right.low);
  }
  return shared("a", first, (a) =>
    shared("b", second, (b) =>
      shared("m", greatest(one, magnitude(right, b)), (m) => {
        const [n, aNegative, bNegative] = [magnitude(left, a), isNegative(left, a), isNegative(right, b)];
        const differ = either(both(aNegative, fails(bNegative)), both(bNegative, fails(aNegative)));
        // Where the signs differ, the size of the quotient rounds up, and the remainder counts down from m.
        const raised = add(n, pick(differ, cut(m, one), zero));
        if (op === "//") return signed(differ, div(raised, m), bias);
        const size = shared("r", mod(raised, m), (r) => pick(differ, cut(cut(m, one), r), r));
        return signed(bNegative, size, bias);
      }),
    ),
  );
}

/** The terms for both, with the greater of their biases. */
function aligned(left: Expression, right: Expression): [Term, Term] {
  const gap = biasOf(right) - biasOf(left);
  return [net([numberTerm(left)], [], max(gap, 0n)), net([numberTerm(right)], [], max(-gap, 0n))];
}

function choices(left: Expression, right: Expression, most: bigint): Term {
  return shared("a", positivePart(left), (n) =>
    shared("b", positivePart(right), (k) => {
      const fewer = atMost(
        mostChosen({ low: 0n, high: n.most }, { low: max(right.low, 0n), high: k.most }),
        least(k, cut(n, k)),
      );
      return pick(ble(k, n), operation("comb", most, n, fewer), zero);
    }),
  );
}

function called(name: UnaryFunction, operand: Expression, most: bigint): Term {
  if (name === "abs") return absolute(operand);
  if (name === "is_prime") return pick(operation("prime", 1n, positivePart(operand)), one, zero);
  return operation(name, most, positivePart(operand));
}

function computation(node: Expression): Term {
  if (node.op === "literal") return number(node.low);
  if (node.op === "variable") return named(node.name, node.high + biasOf(node));
  if (node.op === "call") return called(node.name, node.operand, node.high);
  const { op, left, right } = node;
  const [bias, p, q] = [biasOf(node), biasOf(left), biasOf(right)];
  switch (op) {
    case "+":
      return net([numberTerm(left), numberTerm(right)], [], bias - p - q);
    case "-":
      return net([numberTerm(left)], [numberTerm(right)], bias - p + q);
    case "*":
      return product(left, right, bias);
    case "**":
      return power(left, right, bias);
    case "//":
    case "%":
      return division(op, left, right, bias);
    case "min":
    case "max": {
      const [first, second] = aligned(left, right);
      const chosen = shared("a", first, (a) => (op === "min" ? least : greatest)(a, second));
      return net([chosen], [], bias - max(p, q));
    }
    case "gcd":
      return operation("gcd", node.high, absolute(left), absolute(right));
    case "comb":
      return choices(left, right, node.high);
    case "and":
      return pick(truthTerm(left), net([numberTerm(right)], [], bias - q), number(bias));
    case "or":
      return shared("a", numberTerm(left), (a) =>
        pick(beq(a, number(p)), net([numberTerm(right)], [], bias - q), net([a], [], bias - p)),
      );
    default:
      return pick(truthTerm(node), one, zero);
  }
}

/** The value plus `biasOf(node)`. Each variable comes with its own bias. */
function numberTerm(node: Expression): Term {
  return { ...computation(node), most: node.high + biasOf(node), fixed: node.low === node.high };
}

/** Whether the value is true, that is, not 0. */
function truthTerm(node: Expression): Term {
  switch (node.op) {
    case "and":
      return both(truthTerm(node.left), truthTerm(node.right));
    case "or":
      return either(truthTerm(node.left), truthTerm(node.right));
    case "==":
      return beq(...aligned(node.left, node.right));
    case "!=":
      return fails(beq(...aligned(node.left, node.right)));
    case "<=":
      return ble(...aligned(node.left, node.right));
    case ">=":
      return ble(...aligned(node.right, node.left));
    case "<":
      return fails(ble(...aligned(node.right, node.left)));
    case ">":
      return fails(ble(...aligned(node.left, node.right)));
    default:
      return fails(beq(numberTerm(node), number(biasOf(node))));
  }
}

/** What a point contributes: its value with the bias, or 1 or 0 where only truth counts. */
export function contribution(spec: Pick<Spec, "kind" | "tree">): Term {
  return countsValues(spec) ? numberTerm(spec.tree) : pick(truthTerm(spec.tree), one, zero);
}

export function variableBias({ start, stop }: Interval): bigint {
  return biasOf(variable("x", start, stop));
}

/** What stands in Lean for the first value of a variable. */
export function firstValue(interval: Interval): bigint {
  return BigInt(interval.start) + variableBias(interval);
}

/** The variables at point number `i`. Points are in order of x, then y, then z. */
export function coordinates(spec: Pick<Spec, "variables" | "points" | "x" | "y" | "z">): Term[] {
  const sizes = spec.variables.map((name) => spec[name].stop - spec[name].start);
  const index = named("i", BigInt(spec.points));
  return spec.variables.map((name, axis) => {
    const later = sizes.slice(axis + 1);
    const row = later.length > 0 ? div(index, number(later.reduce((a, b) => a * b))) : index;
    return add(number(firstValue(spec[name])), axis > 0 ? mod(row, number(sizes[axis] ?? 1)) : row);
  });
}
