import { loadSettings, type Tree, workingTree } from "../repository/repository.ts";
import { Judge, type JudgeOptions } from "./judge.ts";

export type RunOptions = Partial<
  Pick<
    JudgeOptions,
    "confirm" | "recorded" | "unsigned" | "sandbox" | "oneOff" | "workers" | "warm" | "memoryMB" | "progress" | "signal"
  >
>;

/** A judge on the policy and pins that `tree` holds. The caller closes it. */
export async function openJudge(
  repo: string,
  options: RunOptions = {},
  tree: Tree = workingTree(repo),
): Promise<Judge> {
  const { policy, toolchain, usesLake } = await loadSettings(tree);
  return new Judge({
    ...options,
    repo,
    policy,
    toolchain,
    lakeProject: usesLake ? repo : undefined,
    confirm: options.confirm ?? false,
  });
}
