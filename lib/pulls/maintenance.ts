import type { PullContext } from "./context.ts";
import type { PullPlan } from "./plan.ts";
import type { Outcome } from "./result.ts";

export async function judgeMaintenance(
  _context: PullContext,
  _plan: Extract<PullPlan, { kind: "maintenance" }>,
): Promise<Outcome> {
  throw new Error("Changes to problems are not judged yet.");
}
