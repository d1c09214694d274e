import * as check from "./commands/check.ts";
import { runProgram } from "./program.ts";

await runProgram({ check: async () => check });
