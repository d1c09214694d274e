import { parseSpec } from "../../../judge/rules/answers/spec.ts";
import { type Problem, problemPath } from "../../../judge/rules/problem.ts";
import type { Submission } from "../../../judge/rules/template.ts";
import { boundedAnswerIn } from "./bounded.ts";
import { withoutReasoning } from "./markup.ts";
import { proofIn } from "./proof.ts";

/** All that is taken from a model's reply. Whatever statement the reply gives, the proof goes into ours. */
export function submissionIn(reply: string, problem: Problem): Submission | undefined {
  const text = withoutReasoning(reply);
  if (problem.kind !== "answer") return proofIn(text, problem);
  const body = boundedAnswerIn(text, parseSpec(problem.spec, problemPath(problem.id)));
  return body === undefined ? undefined : { claim: "answer", body };
}
