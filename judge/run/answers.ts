import type { AnswerProblem } from "../rules/problem.ts";
import type { Judgement, ProofAttempt } from "./pipeline.ts";

export interface AnswerAttempt extends Omit<ProofAttempt, "problem"> {
  problem: AnswerProblem;
}

/** Turns a bounded answer into a theorem for the one pipeline. */
export class Answers {
  readonly prove: (attempt: ProofAttempt) => Promise<Judgement>;

  constructor(prove: (attempt: ProofAttempt) => Promise<Judgement>, _confirm: boolean) {
    this.prove = prove;
  }

  async judge(_attempt: AnswerAttempt): Promise<Judgement> {
    throw new Error("Bounded answers are not judged yet.");
  }
}
