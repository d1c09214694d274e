import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, test } from "vitest";
import { findPrograms } from "../../judge/shared/home.ts";
import { parseSpec } from "../../lib/problems/answers/spec.ts";
import { listProblemIds, loadProblem, workingTree } from "../../lib/repository/repository.ts";
import { cachedFiles, emptyCache } from "../support/machine.ts";
import { cliPath, proofgate, root, scratchFolder, TestRepo } from "../support/repo.ts";
import { answersByPython } from "./python.ts";

const spec = { kind: "minimum", expression: "x%7 == 3 and x%5 == 2", start: 0, stop: 100 };
const line = (answer, more = {}) => `${JSON.stringify({ spec, answer, ...more })}\n`;
const outcomes = ({ lines }) => lines.map(({ status, findings }) => findings[0]?.code ?? status);

describe("answer", () => {
  const answer = (input, ...flags) => proofgate(["answer", "--json", ...flags], { input, cwd: scratchFolder() });

  test("works outside a repository, and a wrong answer is a result", async () => {
    const exact = '{"spec": {"kind": "evaluate", "expression": "2**64 + 1"}, "answer": 18446744073709551617}';
    const run = await answer(`\uFEFF${line(52)}\n${line("17", { id: "mine" })}${exact}`.replaceAll("\n", "\r\n"));
    expect(outcomes(run)).toEqual(["wrong-answer", "accepted", "accepted"]);
    expect(run.lines.map(({ problem }) => problem)).toEqual(["line 1", "mine", "line 4"]);
    expect(run.code).toBe(0);
  });

  test("a bad line gets its own verdict, and costs the others nothing", async () => {
    const input = [
      "{\n",
      "[]\n",
      line(null),
      line(1.5),
      line(17).replace('"start":0', '"start":0,"start":0'),
      line(17, { spec: { ...spec, expression: "x / 2" } }),
      line(17, { spec: 5 }),
      Buffer.from([0xff, 0x0a]),
      `${" ".repeat(33 * 2 ** 20)}${line(17)}`,
      line(17),
    ];
    const run = await answer(Buffer.concat(input.map((part) => Buffer.from(part))));
    // biome-ignore format: a table of words
    expect(outcomes(run)).toEqual([
      "malformed-json", "schema", "malformed-answer", "malformed-answer", "duplicate-key", "bad-expression", "schema",
      "not-utf8", "too-large", "accepted",
    ]);
    expect(run.lines[5].findings[0].column).toBe(3);
    expect(run.stdout).not.toContain("problems/");
    expect(run.code).toBe(2);
  });

  test.skipIf(findPrograms("comparator").length === 0)("Comparator confirms a claim in lanes", async () => {
    const wide = { kind: "count", expression: "gcd(x, y) == 1", x: [1, 201], y: [1, 201] };
    const run = await answer(line(24463, { spec: wide }), "--comparator");
    expect(run.lines).toMatchObject([{ status: "accepted", checkers: expect.arrayContaining(["comparator"]) }]);
  });

  test("gives each verdict before the next line comes, and stops when asked", async () => {
    const child = spawn(process.execPath, [cliPath, "answer", "--json"], { cwd: scratchFolder() });
    const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    for (const [given, status] of [
      [52, "rejected"],
      [17, "accepted"],
    ]) {
      child.stdin.write(line(given));
      expect(JSON.parse((await replies.next()).value).status).toBe(status);
    }
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([3, null]);
  });

  test("without Lean it shows the claim, and gives even a wrong answer `error`", async () => {
    const cwd = scratchFolder();
    const options = { input: line(52), cwd, env: { PATH: cwd, HOME: cwd, XDG_DATA_HOME: cwd, ELAN_HOME: cwd } };
    const shown = await proofgate(["answer", "--show-lean"], options);
    expect(shown).toMatchObject({ code: 0, stdout: expect.stringContaining("term 52 = 1") });
    expect(shown.stdout).not.toMatch(/17|native/);
    expect(await proofgate(["answer", "--json"], options)).toMatchObject({ code: 3, lines: [{ status: "error" }] });
  });
});

describe("in a repository", () => {
  const problem = { id: "least", kind: "answer", spec };
  const path = "problems/least/answer.json";

  test("a pull request is judged, with Comparator where it is installed, and recorded", async () => {
    const confirms = findPrograms("comparator").length > 0;
    const repo = new TestRepo([problem], { policy: confirms ? { comparator: "required" } : {} });
    const wrong = await repo.pr(repo.branch({ [path]: "52\n" }));
    expect(wrong).toMatchObject({
      code: 1,
      lines: [{ checkers: ["replay"], findings: [{ code: "wrong-answer", path }] }],
    });
    const right = await repo.pr(repo.branch({ [path]: "\uFEFF17\r\n" }), { record: true });
    const kernels = findPrograms("nanoda_bin").length > 0 ? ["nanoda"] : [];
    const checkers = confirms ? ["replay", "comparator", ...kernels] : ["replay"];
    expect(right).toMatchObject({ code: 0, lines: [{ status: "accepted", checkers, spec: parseSpec(spec).digest }] });
    expect(repo.git("log", "--all", "-p", "--not", "main")).toContain(parseSpec(spec).digest);
  });

  test("`check` tells an unanswered problem from a malformed answer, and stores no key", async () => {
    const secretive = { id: "secretive", kind: "answer", spec: { kind: "evaluate", expression: "7**20" } };
    const repo = new TestRepo([problem, secretive, { ...problem, id: "untouched" }]);
    repo.write({ [path]: "\n17.0", "problems/secretive/answer.json": "1" });
    const [journal, cache] = [join(scratchFolder(), "journal"), emptyCache()];
    const run = await repo.run(["check", "--all", "--journal", journal], { env: { PROOFGATE_CACHE: cache } });
    expect(outcomes(run)).toEqual(["malformed-answer", "wrong-answer", "answer-missing"]);
    expect(run.lines[0].findings[0]).toMatchObject({ path, line: 2 });
    expect(readFileSync(journal, "utf8")).toContain("wrong-answer");
    expect([journal, ...cachedFiles(cache)].filter((file) => readFileSync(file).includes(String(7n ** 20n)))).toEqual(
      [],
    );
  });

  test("the minimum of a number cannot be posed, and a problem that already asks for it says so", async () => {
    const number = { ...spec, expression: "x*x - 14*x + 60" };
    const repo = new TestRepo([{ ...problem, spec: number }]);
    repo.write({ [path]: "11" });
    const posed = await repo.run(["answer"], { input: line(11, { spec: number }) });
    expect(posed).toMatchObject({ code: 2, lines: [{ status: "invalid", findings: [{ code: "not-a-condition" }] }] });
    expect((await repo.run(["check"])).lines[0].findings).toMatchObject([
      { code: "wrong-answer" },
      { code: "not-a-condition", notice: true },
    ]);
  });

  test("each bounded problem in problems/ accepts python3's answer", async () => {
    const all = await Promise.all(listProblemIds(root).map((id) => loadProblem(workingTree(root), id)));
    const problems = all.filter(({ kind }) => kind === "answer");
    expect(problems.length).toBeGreaterThan(0);
    const repo = new TestRepo(problems);
    for (const [index, answer] of answersByPython(problems.map(({ spec }) => spec)).entries()) {
      repo.write({ [`problems/${problems[index].id}/answer.json`]: JSON.stringify(answer) });
    }
    expect(outcomes(await repo.run(["check"]))).toEqual(problems.map(() => "accepted"));
  });
});
