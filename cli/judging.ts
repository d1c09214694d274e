import type { Command } from "commander";
import { Journal, parseShard, type Shard } from "../lib/judging/batch.ts";
import type { Judge } from "../lib/judging/judge.ts";
import { openJudge } from "../lib/judging/open-judge.ts";
import { loadPolicy, workingTree } from "../lib/repository/repository.ts";
import { type CommonOptions, interruption, positiveInteger } from "./options.ts";
import { prepareToPrint, printProgress } from "./output.ts";

export interface BatchOptions extends CommonOptions {
  comparator?: boolean;
  sandbox?: boolean;
  workers?: number;
  shard?: Shard;
  journal?: string;
  /** Set if the results go on the ledger. */
  record?: boolean | string;
  /** Leaves out the progress of Lean and Lake. */
  quiet?: boolean;
  /** See `WorkspaceOptions`. */
  oneOff?: boolean;
}

/** The options of every command that judges many attempts. */
export function withBatchOptions(command: Command): Command {
  return command
    .option("--comparator", "have Comparator confirm each proof that passes")
    .option("--workers <n>", "attempts judged at once (default: the number of cores)", positiveInteger)
    .option("--shard <i/n>", "judge only the i-th of n shares of the problems", parseShard)
    .option("--journal <file>", "keep verdicts in this file, and skip the attempts already in it");
}

/** Opens the judge for `--repo`, and closes it whatever happens. Send attempts to `batch`, which honours `--journal`. */
export async function withJudge<T>(
  options: BatchOptions,
  work: (batch: Pick<Judge, "judge">, judge: Judge) => Promise<T>,
): Promise<T> {
  const { repo, comparator, sandbox, workers, journal, record, oneOff } = options;
  // What goes on the ledger needs every check that a pull request would get.
  const confirm = comparator || (Boolean(record) && (await loadPolicy(workingTree(repo))).comparator === "required");
  const judge = await openJudge(repo, {
    confirm,
    recorded: Boolean(record),
    sandbox,
    workers,
    oneOff,
    progress: options.quiet ? undefined : printProgress,
    signal: interruption(),
  });
  prepareToPrint(options);
  try {
    return await work(journal === undefined ? judge : new Journal(judge, journal), judge);
  } finally {
    judge.close();
  }
}
