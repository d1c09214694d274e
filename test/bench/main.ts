import { randomInt } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { root } from "../support/repo.ts";

const { values, positionals } = parseArgs({ options: { seed: { type: "string" } }, allowPositionals: true });
const seed = Number(values.seed ?? randomInt(1e6));
const all = readdirSync(join(root, "test/bench/suites")).map((name) => name.replace(/\.ts$/, ""));

const scratch = mkdtempSync(join(tmpdir(), "proofgate-bench-"));
process.env.PROOFGATE_TEST_SCRATCH = scratch;
console.log(`Seed ${seed}; ${cpus().length} × ${cpus()[0].model}; Node ${process.version}`);
try {
  for (const name of positionals.length > 0 ? positionals : all) {
    console.log(`\n${name}\n\n| Work | Result |\n|---|---|`);
    const suite = await import(`./suites/${name}.ts`);
    await suite.default({ seed, report: (work, result) => console.log(`| ${work} | ${result} |`) });
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
