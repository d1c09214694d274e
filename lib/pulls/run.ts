import type { PullContext } from "./context.ts";
import type { Outcome } from "./result.ts";

export async function judgeRun(_context: PullContext): Promise<Outcome> {
  throw new Error("This kind of pull request is not judged yet.");
}
