import type { Finding, FindingCode, Verdict } from "../../judge/shared/verdict.ts";
import type { Policy } from "../problems/policy.ts";
import type { Submission } from "../problems/template.ts";

/** A code that is not listed is shown as `withheld`, since the process that ran the proof can make one up. */
// biome-ignore format: a table of words
const publicCodes = new Set<FindingCode>([
  "answer-needs-review", "definition-needs-review", "wording-needs-review",
  "answer-missing", "bad-answer", "malformed-answer", "wrong-answer",
  "edit-outside-body", "text-after-proof", "bad-import", "banned-token", "metaprogram", "syntax-error", "empty-proof",
  "lean-error", "hole-missing", "uses-sorry", "forbidden-axiom", "signature-mismatch", "kernel-rejected", "too-large", "stale-statement",
  "time-limit", "memory-limit", "stack-limit", "output-limit", "kernel-limit", "process-limit",
  "not-computable", "runner-busy", "statement-error", "statement-axiom",
  "judge-fault", "stopped", "sandbox-unavailable", "lean-missing", "toolchain-mismatch", "dependency-mismatch",
  "cache-unusable", "mathlib-cache-missing", "comparator-missing", "comparator-disagrees", "confirmation-failed",
]);

/**
 * All that anyone may know of the verdict on a private proof. It is built anew from values that we chose, so that
 * whatever verdicts gain later stays private.
 */
export function publicVerdict(verdict: Verdict, policy: Policy): Verdict {
  const { problem, claim, status, stage, checkers, unsandboxed } = verdict;
  const decisive = verdict.findings.filter(({ notice }) => !notice);
  const codes = new Set(decisive.map(({ code }) => (publicCodes.has(code) ? code : "withheld")));
  const findings: Finding[] = [
    ...[...codes]
      .sort()
      .map((code) => ({ code, message: "The details could quote the proof, so they are encrypted." })),
    {
      code: "private",
      message: "This proof is private. `proofgate findings` shows its author the rest.",
      notice: true,
    },
  ];
  const axioms = verdict.axioms.filter((name) => policy.axioms.includes(name));
  return { problem, claim, status, stage, axioms, checkers, findings, ...(unsandboxed && { unsandboxed }) };
}

/** An answer becomes part of the statement. Only if that is judged as `proposed` does it stay out of the cache. */
export function entersStatement({ answer }: Submission): boolean {
  return answer !== undefined;
}

export function isPrivateVerdict({ findings }: Verdict): boolean {
  return findings.some(({ code }) => code === "private");
}
