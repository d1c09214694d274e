import type { Caller } from "../../judge/engine/engine.ts";
import type { Challenge, Trust } from "../../judge/shared/challenge.ts";
import { digestOf } from "../../judge/shared/digest.ts";
import { type Finding, refusedVerdict, type Verdict } from "../../judge/shared/verdict.ts";
import type { Policy } from "../problems/policy.ts";
import { challengeOf, modulesOf } from "../problems/pose.ts";
import { type ProofProblem, problemPath, reviewsAnswers } from "../problems/problem.ts";
import { citedIds, mainFileOf } from "../problems/solution.ts";
import { answerIn, isDataAnswer, type Submission, templateOf } from "../problems/template.ts";
import { type Calls, verifyWithAnswer } from "./answer-slot.ts";
import type { Judgement } from "./judgement.ts";

export interface ProofAttempt extends Caller {
  problem: ProofProblem;
  submission: Submission;
  /** Workers that ran submitted code are reused only between attempts with the same value here. */
  submitter: string;
  /** The problem comes from a pull request: nothing that it produces is cached. */
  proposed?: boolean;
  /** The trusted problem, if `problem` is only an earlier wording of it. */
  standsFor?: ProofProblem;
  /** The user's own unfinished work: each `sorry` shows its goal, and compiled modules are kept for next time. */
  draft?: boolean;
}

/** A fault of the statement is shown at its line only while that is the same line in the contributor's file. */
function placeStatementFaults(verdict: Verdict, { module }: Challenge, file: string): Verdict {
  if (module.path.endsWith("/Challenge.lean")) return verdict;
  const [ours, theirs] = [module.text.split("\n"), file.split("\n")];
  const firstDifference = ours.findIndex((line, index) => line !== theirs[index]) + 1 || Number.POSITIVE_INFINITY;
  const findings = verdict.findings.map((finding) =>
    (finding.line ?? 0) <= firstDifference && (finding.line !== firstDifference || isSameStart(finding, ours, theirs))
      ? finding
      : { code: finding.code, message: finding.message, path: problemPath(verdict.problem) },
  );
  return { ...verdict, findings };
}

function isSameStart({ line = 1, column = 1 }: Finding, ours: string[], theirs: string[]): boolean {
  return theirs[line - 1]?.startsWith(ours[line - 1]?.slice(0, column) ?? "") ?? false;
}

/** The filled definitions that a person must read before the result counts. */
function definitionsToReview({ definitions = [] }: Verdict, wanted: boolean): Finding[] {
  return definitions
    .filter(({ plain, partlyGiven }) => partlyGiven || (wanted && !plain))
    .map(({ name, path, line, partlyGiven }) => {
      const question = partlyGiven ? "it keeps the part that the problem gives" : "it is what the problem asks for";
      const message = `Everything is proved for this \`${name}\`. A person must judge whether ${question}.`;
      return { code: "definition-needs-review", message, path, line, endLine: line };
    });
}

const answerToReview: Finding = {
  code: "answer-needs-review",
  message: "The proof is correct for this answer. A person must judge whether it really answers the question.",
};

const answerInOldWords: Finding = {
  code: "wording-needs-review",
  message:
    "The proof is correct for an earlier wording of the problem, but its answer does not fit today's wording as it is written. A person must judge whether it answers today's question.",
};

/** From a problem and a submission to a challenge and a solution, and from the result to a verdict. */
export async function judgeProof(calls: Calls, policy: Policy, attempt: ProofAttempt): Promise<Judgement> {
  const { problem, submission, submitter: owner, proposed, standsFor, draft } = attempt;
  const { claim } = submission;
  const { bannedTokens, metaprograms } = policy;
  const solution = { ...modulesOf(problem, submission), owner, draft, rules: { bannedTokens, metaprograms } };
  // An answer is submitted text. It gets a preparer of its own, which has not run the earlier wording either.
  const original = (answer?: string): Challenge | undefined => {
    const trust = answer === undefined ? "trusted" : { proposedBy: digestOf([owner, problem.id, answer, "original"]) };
    return standsFor && challengeOf(standsFor, policy, { claim, trust, answer });
  };
  const posed = (more?: { answer: string; trust?: Trust }): Challenge => ({
    ...challengeOf(problem, policy, { claim, trust: proposed ? { proposedBy: owner } : "trusted", ...more }),
    standsFor: original(more?.answer),
  });
  const asksForAnswer = templateOf(problem, claim).slots.some(({ name }) => name === "answer");
  const answer = (submission.files && asksForAnswer ? answerIn(submission.body) : submission.answer) ?? "sorry";
  const { file } = mainFileOf(problem, submission);
  const judging: ReturnType<typeof verifyWithAnswer> = asksForAnswer
    ? verifyWithAnswer(calls, { problem, solution, answer, posed })
    : calls.verify(posed(), solution);
  const { verdict, mayHaveChanged, ...output } = await judging.catch((error: unknown): Awaited<typeof judging> => {
    return { verdict: refusedVerdict(problem.id, error, "statement"), file, log: "" };
  });

  // An answer may name a variable that has since been renamed, and then no checker can compare the two wordings.
  const isMisfit = ["stale-statement", "bad-answer"].includes(verdict.findings[0]?.code ?? "");
  if (standsFor && asksForAnswer && !isDataAnswer(answer) && isMisfit) {
    const alone = await judgeProof(calls, policy, { ...attempt, standsFor: undefined });
    if (alone.verdict.status !== "accepted" && alone.verdict.status !== "needs-review") return alone;
    const findings = [{ ...answerInOldWords }, ...alone.verdict.findings];
    return { ...alone, verdict: { ...alone.verdict, status: "needs-review", findings } };
  }

  const wanted = reviewsAnswers(problem, policy);
  const readAnswer = mayHaveChanged || (wanted && asksForAnswer && !isDataAnswer(answer));
  const toReview = [...(readAnswer ? [{ ...answerToReview }] : []), ...definitionsToReview(verdict, wanted)];
  const cites = citedIds(problem, submission);
  return {
    ...output,
    file,
    verdict: {
      ...(verdict.status === "invalid" ? placeStatementFaults(verdict, posed(), file) : verdict),
      ...(verdict.status === "accepted" && toReview.length > 0 && { status: "needs-review", findings: toReview }),
      ...(cites.length > 0 && { cites }),
    },
  };
}
