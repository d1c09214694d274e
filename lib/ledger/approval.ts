import * as z from "zod";
import { digestOf } from "../../judge/shared/digest.ts";
import { claims } from "../../judge/shared/verdict.ts";
import type { Policy } from "../problems/policy.ts";
import { entryPath, type LedgerEntry } from "./entry.ts";
import { originSchema, type Receipt } from "./receipt.ts";
import { solverKey } from "./solver.ts";

export const approvalsFolder = "approvals";

/** Maintainers approved the result that `author` sent at `head`. */
export const approvalSchema = originSchema.omit({ model: true, coauthors: true }).extend({
  format: z.literal(2),
  problem: z.string(),
  claim: z.enum(claims),
  statement: z.hash("sha256"),
  approvers: z.array(z.string().min(1)),
  /** How many of them the policy asked for. */
  needed: z.int().min(1).default(1),
});
export type Approval = z.infer<typeof approvalSchema>;

/** `"reviews": 0` lets a lone maintainer add problems. It must not let a stranger's work go unread. */
export function approvalsForResults({ reviews }: Policy): number {
  return Math.max(1, reviews);
}

/** It names the head and not the receipt, because the same head may have been judged first on other pins. */
export function approvalEntry(receipt: Receipt, approvers: string[]): LedgerEntry {
  const needed = approvalsForResults(receipt.policy);
  const approval = approvalSchema.parse({ ...receipt, format: 2, approvers: approvers.toSorted(), needed });
  const { problem, claim, statement, author, head } = approval;
  const id = digestOf([problem, claim, statement, solverKey(author), head, approval.approvers]);
  return { path: entryPath(approvalsFolder, id), value: approval };
}
