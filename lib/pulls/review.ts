import { missingKernelFixes } from "../../judge/shared/kernel-fixes.ts";
import type { Finding, Verdict } from "../../judge/shared/verdict.ts";
import { notice, type Ruling } from "../curate/findings.ts";
import { approvalsForResults } from "../ledger/approval.ts";
import { isMarkedOpen, metadataOf } from "../problems/metadata.ts";
import type { Problem } from "../problems/problem.ts";
import type { PullContext } from "./context.ts";

/** Logins are the same in any case, and nobody approves their own work. */
export function othersThan(author: string, logins: string[]): string[] {
  const distinct = new Map(logins.map((login) => [login.toLowerCase(), login]));
  distinct.delete(author.toLowerCase());
  return [...distinct.values()];
}

/** Undefined once there are enough. */
function missingApprovals(approvers: string[], needed: number): Finding | undefined {
  if (approvers.length >= needed) return undefined;
  const message = `The current commit has ${approvers.length} of the ${needed} approvals that it needs from maintainers other than its author.`;
  return { code: "review-required", message };
}

/** Passing every check is not enough: a person must read the change. */
export function afterReview(ruling: Ruling, approvers: string[], needed: number): Ruling {
  const missing = ruling.outcome === "passed" && missingApprovals(approvers, needed);
  return missing ? { ...ruling, outcome: "needs-review", findings: [missing, ...ruling.findings] } : ruling;
}

/** Both run Lean's own kernel, so they share its faults. */
const leanCheckers = ["replay", "comparator"];

/** Where much is at stake, a kernel with known proofs of `False` does not decide alone. */
export function heldForKernel(verdict: Verdict, problem: Problem, toolchain: string): Verdict {
  const newest = missingKernelFixes(toolchain).at(-1);
  if (!newest || (verdict.status !== "accepted" && verdict.status !== "needs-review")) return verdict;
  if (verdict.checkers.some((name) => !leanCheckers.includes(name))) return verdict;
  const stake = metadataOf(problem).prize ? "has a prize" : isMarkedOpen(problem) && "is open";
  if (!stake) return verdict;
  const message =
    `This problem ${stake}, but the pinned Lean lacks soundness fixes up to ${newest.release}, and no independent kernel checked the proof. ` +
    "The result keeps its date. It earns its credit when maintainers approve it, or run `proofgate reverify --record` on a sound set-up.";
  return {
    ...verdict,
    status: "needs-review",
    findings: [...verdict.findings, { code: "kernel-needs-review", message }],
  };
}

/** What a result that needs review is shown as. Its receipt keeps the judge's own verdict. */
export function afterApprovals(verdict: Verdict, context: PullContext): Verdict {
  if (verdict.status !== "needs-review") return verdict;
  const { approvers } = context;
  const missing = missingApprovals(approvers, approvalsForResults(context.judge.options.policy));
  if (missing) return { ...verdict, findings: [...verdict.findings, { ...missing, notice: true }] };
  const approved = notice("approved", `Approved by ${approvers.join(", ")}.`);
  const remaining = verdict.findings.filter((finding) => finding.notice);
  return { ...verdict, status: "accepted", findings: [approved, ...remaining] };
}
