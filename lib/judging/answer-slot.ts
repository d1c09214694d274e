/** The adapter for `answer(sorry)`. The answer goes into the challenge itself. */

import type { Challenge, Solution, Trust } from "../../judge/shared/challenge.ts";
import { digestOf } from "../../judge/shared/digest.ts";
import { TextMap } from "../../judge/shared/text.ts";
import { type Finding, Refusal } from "../../judge/shared/verdict.ts";
import type { Statement } from "../../judge/verify/statements.ts";
import { modulesOf } from "../problems/pose.ts";
import type { ProofProblem } from "../problems/problem.ts";
import { isDataAnswer } from "../problems/template.ts";
import type { Judgement } from "./judgement.ts";

/** The judge's two calls, for one attempt. */
export interface Calls {
  verify(challenge: Challenge, solution: Solution): Promise<Judgement>;
  statement(challenge: Challenge): Promise<Statement>;
}

interface Answered {
  problem: ProofProblem;
  solution: Solution;
  answer: string;
  /** The problem's challenge, bare or with an answer. */
  posed(more?: { answer: string; trust?: Trust }): Challenge;
}

function refuse(findings: Finding[], { main }: Solution, stage: "scan" | "signature"): never {
  const start = main.text.lastIndexOf("answer(") + "answer(".length;
  const place = new TextMap(main.text).place(main.slots?.find(({ enclosed }) => enclosed) ?? { start, stop: start });
  const placed = findings.map(({ code, message }) => ({ code, message, path: main.path, ...place }));
  throw new Refusal("rejected", placed, stage);
}

/** A free solution's answer was found by our lexer, so the scan may not have read it as code. Here it does. */
async function requireScanned({ verify }: Calls, { problem, solution, answer, posed }: Answered): Promise<void> {
  const { main } = modulesOf(problem, { claim: "proof", answer, body: " sorry" });
  const alone = { ...main, slots: main.slots?.filter(({ enclosed }) => enclosed) };
  const { status, stage, findings } = (await verify(posed(), { ...solution, main: alone, others: [], draft: false }))
    .verdict;
  if (status !== "rejected") throw new Refusal(status === "exhausted" ? status : "error", findings, stage);
  if (stage === "scan") refuse(findings, solution, stage);
}

/**
 * An answer that is more than data is submitted code, and so then is the challenge that holds it. `mayHaveChanged`
 * says that it could have changed the statement around it, which only a person can then rule out.
 */
export async function verifyWithAnswer(
  calls: Calls,
  answered: Answered,
): Promise<Judgement & { mayHaveChanged?: boolean }> {
  const { problem, solution, answer, posed } = answered;
  // If this throws, the problem is at fault whatever the answer.
  const bare = await calls.statement(posed());
  if (answer.trim() === "sorry") {
    const message = "Put your answer in place of the `sorry` in `answer(sorry)`.";
    refuse([{ code: "answer-missing", message }], solution, "scan");
  }
  // No preparer that has run one answer serves another, or another problem.
  const trust = { proposedBy: digestOf([solution.owner, problem.id, answer]) };
  const challenge = posed(isDataAnswer(answer) ? { answer } : { answer, trust });
  const judged = await calls.verify(challenge, solution);

  if (judged.verdict.status === "invalid") {
    // The file's own errors say more than those of the challenge that it spoiled.
    const own = await calls.verify(posed(), solution);
    if (own.verdict.status === "error" || own.verdict.stage === "scan" || own.verdict.stage === "build") return own;
    const cause = judged.verdict.findings.map(({ message }) => message).join("\n");
    const message = `The answer must make sense without the rest of the solution. ${cause}`;
    refuse([{ code: "bad-answer", message }], solution, "signature");
  }
  if (judged.verdict.status !== "accepted" || isDataAnswer(answer)) return judged;

  if (!solution.main.slots) await requireScanned(calls, answered);
  // A name in an answer that is not declared, or is a section's, becomes a further variable or hypothesis.
  const arities = ({ holes }: Statement): string => holes.map(({ arity }) => arity).join();
  const mayHaveChanged = solution.rules.metaprograms || arities(await calls.statement(challenge)) !== arities(bare);
  return { ...judged, mayHaveChanged };
}
