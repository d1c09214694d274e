import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { problemOf, scratchFolder, solved, TestRepo, toolchain } from "../support/repo.ts";
import { codes, messageOf, outcome, outcomes } from "./support.ts";

describe("a pull request that changes the toolchain", () => {
  const repo = new TestRepo([problemOf("p", "theorem p : 1 = 1")]);
  const judged = async (files) => (await repo.pr(repo.branch(files))).lines;
  const missing = { "lean-toolchain": "leanprover/lean4:v4.999.0\n" };

  test("is compared on it if it is installed", async () => {
    const [verdict] = await judged({ "lean-toolchain": toolchain.replace(":v", ":") });
    expect(messageOf(verdict, "pins-compared")).toContain("1 of 1 statements mean what they did");
  });

  test("is not blamed if it is not", async () => {
    const lines = await judged({ ...missing, ...TestRepo.filesOf(problemOf("q", "theorem q : Newer.name = 1")) });
    expect(outcomes(lines)).toEqual({ "": "needs-review review-required", q: "error pins-unavailable" });
    expect(messageOf(lines[0], "not-compared")).toContain("4.999.0");
  });

  test("is invalid if it names no release", async () => {
    expect((await judged({ "lean-toolchain": "stable" })).map(outcome)).toEqual(["invalid bad-toolchain"]);
  });
});

describe("a pull request that moves a library", () => {
  const source = (bound, more = "") => `def bound : Nat := ${bound}\ndef fixed : Nat := 1\n${more}`;
  const library = new TestRepo([], {
    files: {
      "lakefile.toml": 'name = "dep"\n\n[[lean_lib]]\nname = "Dep"\n',
      "Dep.lean": source(10, "def gone : Nat := 0"),
      ".gitignore": ".lake\n",
    },
  });
  const first = library.git("rev-parse", "HEAD");
  const second = library.commit({ "Dep.lean": source(20) });
  const unmerged = library.branch({ "Dep.lean": source(30) });
  library.git("branch", "anyone", unmerged);

  const manifest = (rev, url = library.path) => ({
    "lake-manifest.json": {
      version: "1.1.0",
      name: "prizes",
      lakeDir: ".lake",
      packagesDir: ".lake/packages",
      packages: [
        { name: "dep", type: "git", url, rev, inputRev: "main", inherited: false, configFile: "lakefile.toml" },
      ],
    },
  });
  const lakefile = `name = "prizes"\n\n[[require]]\nname = "dep"\ngit = "${library.path}"\nrev = "main"\n`;
  const uses = (id, claim) => problemOf(id, `theorem t : ${claim}`, { lean_imports: ["Dep"] });
  const [moves, stays, breaks] = [
    uses("moves", "bound < 15"),
    uses("stays", "fixed = 1"),
    uses("breaks", "gone.succ = 1"),
  ];
  const repo = new TestRepo([moves, stays, breaks], {
    files: { "lakefile.toml": lakefile, ...manifest(first), ".gitignore": ".lake\n" },
  });

  beforeAll(async () => {
    const proofs = [moves, stays].map((problem) => [`problems/${problem.id}/Proof.lean`, solved(problem, "decide")]);
    const { lines } = await repo.pr(repo.branch(Object.fromEntries(proofs)), { author: "solver-a", record: true });
    expect(lines.map(outcome)).toEqual(["accepted", "accepted"]);
  });

  test("reports meanings, proofs and credit, and never runs its lakefile", async () => {
    const trace = join(scratchFolder(), "ran");
    const ownLakefile = `import Lake\nopen Lake DSL\npackage prizes\n#eval IO.FS.writeFile "${trace}" ""\n`;
    const [verdict] = (await repo.pr(repo.branch({ ...manifest(second), "lakefile.lean": ownLakefile }))).lines;
    expect(outcome(verdict)).toBe("needs-review review-required");
    expect(messageOf(verdict, "pins-compared")).toMatch(/1 of 3 statements .* 1 still pass and 1 do not/);
    expect(messageOf(verdict, "meaning-changed")).toMatch(/^moves /);
    expect(messageOf(verdict, "statement-breaks")).toMatch(/^breaks /);
    expect(messageOf(verdict, "proof-fails")).toMatch(/^moves: the proof by solver-a/);
    expect(messageOf(verdict, "credit-moves")).toContain("solver-a loses the first solve");
    expect(messageOf(verdict, "not-compared")).toContain("lakefile.lean");
    expect(existsSync(trace)).toBe(false);
    expect(repo.git("-C", ".lake/packages/dep", "rev-parse", "HEAD")).toBe(first);
  });

  test.each([
    ["a commit that its owners have not merged", manifest(unmerged), "anyone may have written it"],
    ["another address", manifest(second, `${library.path}/.git`), "does not pin"],
  ])("does not build %s", async (_, files, reason) => {
    const [verdict] = (await repo.pr(repo.branch(files))).lines;
    expect(codes(verdict)).toEqual(["review-required", "not-compared"]);
    expect(messageOf(verdict, "not-compared")).toContain(reason);
  });
});
