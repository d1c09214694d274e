/** The package's library export. docs/install.md has an example. */

export { gate } from "../judge/rules/gate.ts";
export type { Pins } from "../judge/rules/pins.ts";
export type { Policy } from "../judge/rules/policy.ts";
export type { AnswerProblem, Problem, ProofProblem } from "../judge/rules/problem.ts";
export { type Submission, unsolvedFile } from "../judge/rules/template.ts";
export { type Claim, type Finding, Refusal, type Stage, type Status, type Verdict } from "../judge/rules/verdict.ts";
export type { Attempt, Judge, Judgement } from "../judge/run/judge.ts";
export {
  AnswerJudge,
  type AnswerOptions,
  type AnswerRequest,
  type AnswerSpec,
  type AnswerTo,
  judgeAnswer,
  leanClaimFor,
} from "./answers.ts";
export { listProblemIds, loadProblem, type Tree, workingTree } from "./catalog/repository.ts";
export { type KernelFix, missingKernelFixes } from "./kernel-fixes.ts";
export { openJudge, type RunOptions } from "./open-judge.ts";
export { judgePull, type PullRequest } from "./pulls/judge-pull.ts";
export type { PullResult } from "./pulls/result.ts";
