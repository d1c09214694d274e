/** The top level of the Mathematics Subject Classification, which `@[AMS]` attributes use. Names are shortened. */
// biome-ignore format: a table of words
const areas: Record<number, string> = {
  0: "General", 1: "History", 3: "Logic", 5: "Combinatorics", 6: "Order and lattices", 8: "Algebraic systems",
  11: "Number theory", 12: "Fields and polynomials", 13: "Commutative algebra", 14: "Algebraic geometry",
  15: "Linear algebra", 16: "Associative rings", 17: "Nonassociative rings", 18: "Category theory", 19: "K-theory",
  20: "Group theory", 22: "Topological and Lie groups", 26: "Real functions", 28: "Measure and integration",
  30: "Complex analysis", 31: "Potential theory", 32: "Several complex variables", 33: "Special functions",
  34: "Ordinary differential equations", 35: "Partial differential equations", 37: "Dynamical systems",
  39: "Functional equations", 40: "Sequences and series", 41: "Approximation", 42: "Harmonic analysis",
  43: "Abstract harmonic analysis", 44: "Integral transforms", 45: "Integral equations", 46: "Functional analysis",
  47: "Operator theory", 49: "Calculus of variations", 51: "Geometry", 52: "Convex and discrete geometry",
  53: "Differential geometry", 54: "General topology", 55: "Algebraic topology", 57: "Manifolds",
  58: "Global analysis", 60: "Probability", 62: "Statistics", 65: "Numerical analysis", 68: "Computer science",
  81: "Quantum theory", 82: "Statistical mechanics", 90: "Operations research", 91: "Game theory",
  93: "Systems and control", 94: "Information and communication",
};

export function subjectName(subject: string): string {
  return /^\d\d?$/.test(subject) ? (areas[Number(subject)] ?? `AMS ${subject}`) : subject;
}
