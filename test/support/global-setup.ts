import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openJudge } from "../../lib/open-judge.ts";

/** Compiles the judge's Lean program before the tests race for it, and gives them one folder to litter. */
export default async function setup() {
  const judge = await openJudge(process.cwd(), { progress: console.error });
  await judge.workspace.judgeProgram();
  judge.close();
  const scratch = mkdtempSync(join(tmpdir(), "proofgate-test-"));
  process.env.PROOFGATE_TEST_SCRATCH = scratch;
  return () => rmSync(scratch, { recursive: true, force: true });
}
