import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { loadCases, repoOfCases, summary } from "../support/cases.ts";
import { root } from "../support/repo.ts";

// Model-labelled corners of Lean's syntax and naming. Each states its status, stage and code.
const cases = loadCases(join(root, "test/more-cases"));
let verdicts;
beforeAll(async () => {
  verdicts = (await repoOfCases(cases).run(["check", "--all"])).lines;
});

test.each(cases)("$name", ({ problem, expected: { outcome, line } }) => {
  const verdict = verdicts.find((verdict) => verdict.problem === problem.id);
  expect(summary(verdict)).toBe(outcome);
  if (line) expect(verdict.findings.some((finding) => finding.line <= line && line <= finding.endLine)).toBe(true);
});
