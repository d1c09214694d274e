import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { exitCode } from "../../judge/shared/verdict.ts";
import { verifyWorkspace } from "../../lib/judging/comparator-workspace.ts";
import { readTextFile, workingTree } from "../../lib/repository/repository.ts";
import { type BatchOptions, withJudge } from "../judging.ts";
import { optionsOf, positiveInteger } from "../options.ts";
import { printVerdict } from "../output.ts";

async function verify(path: string, options: BatchOptions): Promise<void> {
  const { repo, json } = options;
  const text = readTextFile([resolve(repo, path)].find(existsSync) ?? path, path);
  const { verdict } = await withJudge({ ...options, oneOff: true }, (_, judge) => verifyWorkspace(judge, text, path));
  await printVerdict(verdict, { json, sourceOf: workingTree(repo).read });
  process.exitCode = exitCode([verdict]);
}

export function register(program: Command): void {
  program
    .command("verify")
    .description("judge a solution against a challenge in a Lake project, as Comparator would")
    .argument("<config>", "Comparator's config.json")
    .option("--comparator", "have Comparator itself confirm a solution that passes")
    .option("--workers <n>", "files built at once (default: the number of cores)", positiveInteger)
    .action((path: string, _: unknown, command: Command) => verify(path, optionsOf<BatchOptions>(command)));
}
