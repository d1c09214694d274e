import type { Command } from "commander";
import { exitCode, refusedVerdict, type Verdict } from "../../judge/shared/verdict.ts";
import { History } from "../../lib/curate/history.ts";
import {
  clearedReceipts,
  missedRewordings,
  type Reverified,
  reverifyProblem,
} from "../../lib/curate/reverification.ts";
import { takeShard } from "../../lib/judging/batch.ts";
import type { Judge } from "../../lib/judging/judge.ts";
import { appendToLedger, type LedgerEntry } from "../../lib/ledger/ledger.ts";
import { examinationEntry } from "../../lib/ledger/secrecy.ts";
import { judgeKeys } from "../../lib/private/keys.ts";
import type { Problem } from "../../lib/problems/problem.ts";
import { heldForKernel } from "../../lib/pulls/review.ts";
import { inert } from "../../lib/report/inert.ts";
import { Git } from "../../lib/repository/git.ts";
import { loadProblem, workingTree } from "../../lib/repository/repository.ts";
import { type BatchOptions, withBatchOptions, withJudge } from "../judging.ts";
import { namedIds, optionsOf } from "../options.ts";
import { inOrder, printProgress, printVerdict } from "../output.ts";

interface ReverifyOptions extends BatchOptions {
  all?: boolean;
  record?: boolean;
}

/** Appends to the ledger what `--record` finds. Returns each problem's failure, which stops only its own records. */
async function recordAll(judge: Judge, git: Git, before: History, ids: string[]): Promise<Map<string, unknown>> {
  const tree = workingTree(judge.options.repo);
  const failures = new Map<string, unknown>();
  let current: History | undefined = before;
  const append = async (find: (history: History, problem: Problem) => Promise<LedgerEntry[]>): Promise<number> => {
    const history = current ?? (await History.read(git, await judgeKeys(judge.options.repo)));
    const found = ids.map(async (id) => {
      try {
        return await find(history, await loadProblem(tree, id));
      } catch (error) {
        failures.set(id, error);
        return [];
      }
    });
    const entries = (await Promise.all(found)).flat();
    await appendToLedger(git, entries);
    current = entries.length === 0 ? history : undefined;
    return entries.length;
  };
  // A cleared result has a new receipt, which the later steps must see.
  const cleared = await append((history, problem) =>
    clearedReceipts(judge, history, problem, (verdict) => heldForKernel(verdict, problem, judge.options.toolchain)),
  );
  const rewordings = await append((history, problem) => missedRewordings(judge, git, history, problem));
  await append(async (history, problem) => (await history.examinations(problem)).map(examinationEntry));
  printProgress(`Rewordings recorded: ${rewordings}. Results that no longer need review: ${cleared}.`);
  return failures;
}

async function reverify(args: string[], options: ReverifyOptions): Promise<void> {
  const { repo, json, record } = options;
  const named = namedIds(args, options);
  const [git, tree] = [new Git(repo), workingTree(repo)];
  const history = await History.read(git, await judgeKeys(repo));
  const ids = takeShard(named.length > 0 ? named : history.claimedIds(), (id) => id, options.shard);
  const verdicts: Verdict[] = [];
  const hasPrivate = (id: string): boolean => history.hasPrivate(id);

  // Lake's progress would name the libraries that a private proof imports.
  await withJudge({ ...options, quiet: ids.some(hasPrivate) }, async (batch, judge) => {
    const failures = record ? await recordAll(judge, git, history, ids) : undefined;
    const reverifyOne = async (id: string): Promise<(Verdict | Reverified)[]> => {
      if (failures?.has(id)) throw failures.get(id);
      // A journal would keep a private proof's findings on disk.
      return reverifyProblem(hasPrivate(id) ? judge : batch, history, await loadProblem(tree, id));
    };
    for await (const judged of inOrder(
      ids.map((id) => reverifyOne(id).catch((error) => [refusedVerdict(id, error)])),
    )) {
      for (const verdict of judged) {
        verdicts.push(verdict);
        if (!json && "receipt" in verdict) console.log(inert(`Receipt ${verdict.receipt}, by ${verdict.author}:`));
        await printVerdict(verdict, { json });
      }
    }
  });
  if (verdicts.length === 0) printProgress("The ledger holds no accepted proof to judge again.");
  process.exitCode = exitCode(verdicts);
}

export function register(program: Command): void {
  withBatchOptions(program.command("reverify"))
    .description("judge the ledger's accepted proofs again, on the current pins")
    .argument("[id...]", "problems whose proofs to judge (default: all)")
    .option("--all", "judge the proofs of every problem")
    .option(
      "--record",
      "record missed rewordings, results that a sound kernel now accepts, and copies of private proofs",
    )
    .action((ids: string[], _: unknown, command: Command) => reverify(ids, optionsOf<ReverifyOptions>(command)));
}
