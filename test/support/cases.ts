import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, TestRepo } from "./repo.ts";

/** A folder of cases, each with its problem, the submitted file's bytes and what is expected. */
export function loadCases(folder = join(root, "test/cases")) {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => {
      const read = (file) => readFileSync(join(folder, name, file));
      const [problem, expected] = ["problem.json", "expect.json"].map((file) => JSON.parse(read(file).toString()));
      return { name, problem, expected, proof: read("Proof.lean") };
    });
}

/** A repository that holds each case's problem with its submitted file. Only the `limit-*` cases get tight limits. */
export function repoOfCases(cases, policy = {}) {
  const files = cases.flatMap(({ name, problem, proof }) => {
    const limits = name.startsWith("limit-") ? { seconds: name.endsWith("-loop") ? 2 : 60, memoryMB: 1000 } : undefined;
    return [
      [`problems/${problem.id}/problem.json`, { ...problem, limits }],
      [`problems/${problem.id}/Proof.lean`, proof],
    ];
  });
  return new TestRepo([], { policy, files: Object.fromEntries(files) });
}

/** Status, stage and the first finding's code, as one string. */
export const summary = ({ status, stage, findings }) => [status, stage, findings[0]?.code].filter(Boolean).join(" ");
