import { runProgram } from "./program.ts";

// biome-ignore format: a table of words
const commandNames = [
  "check", "pr", "verify", "start", "answer", "seal", "keygen", "encrypt", "findings", "publish",
  "import", "admit", "reverify", "scoreboard", "eval", "holdout", "replay", "init", "setup", "doctor", "serve",
];

await runProgram(Object.fromEntries(commandNames.map((name) => [name, () => import(`./commands/${name}.ts`)])));
