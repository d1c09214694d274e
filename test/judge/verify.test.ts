import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { outcome } from "../catalog/support.ts";
import { cachedFiles, emptyCache } from "../support/machine.ts";
import { TestRepo } from "../support/repo.ts";

const library = (name, more = "") => `[[lean_lib]]\nname = "${name}"\n${more}`;
const config = {
  challenge_module: "Task.«1.a»",
  solution_module: "Task.Solution",
  theorem_names: ["«#1».spec"],
  definition_names: ["size"],
  permitted_axioms: ["propext", "given"],
  enable_nanoda: false,
};
const marker = "written-outside-the-sandbox";
const claim = "theorem «#1».spec : twice size = 6";
const repo = new TestRepo([], {
  files: {
    "lakefile.toml": `name = "task"\nsrcDir = "src"\n${library("Task", "leanOptions = { autoImplicit = false }\n")}${library("Work")}`,
    "src/Task/Shared.lean": "def twice (n : Nat) := n + n\naxiom given : twice 3 = 6\naxiom spare : False\n",
    "src/Task/1.a.lean": `import Task.Shared\ndef size : Nat := sorry\n${claim} := sorry\n`,
    "src/Work.lean": "import Task.Shared\ndef same (a : α) := a\ndef size : Nat := 3\n",
    "src/Task/Solution.lean": `import Work\n${claim} := given\n`,
    "config.json": config,
  },
});

async function verified(files = {}) {
  repo.git("checkout", "--", ".");
  repo.write(files);
  const { code, lines } = await repo.run(["verify", "config.json"]);
  expect(lines).toHaveLength(1);
  return `${code} ${outcome(lines[0])}`;
}

test("accepts a solution in several files that shares a module with the challenge, each with its own options", async () => {
  expect(await verified()).toBe("0 accepted");
});

test("takes a snapshot of the imports only on the fourth run, and gives the same verdict with it", async () => {
  const env = { PROOFGATE_CACHE: emptyCache() };
  const seen = [];
  for (let run = 0; run < 5; run++) {
    const { lines } = await repo.run(["verify", "config.json"], { env });
    seen.push([outcome(lines[0]), cachedFiles(env.PROOFGATE_CACHE).some((path) => path.endsWith("imports.snapshot"))]);
  }
  expect(seen).toEqual([false, false, false, true, true].map((hasSnapshot) => ["accepted", hasSnapshot]));
});

test("scans nothing and reviews nothing, but builds the solution only in the sandbox", async () => {
  const write = `#eval (IO.FS.writeFile ${JSON.stringify(join(repo.path, marker))} "").toBaseIO.map (·.toBool)`;
  expect(await verified({ "src/Work.lean": `import Task.Shared\n${write}\ndef size : Nat := 1 + 2\n` })).toBe(
    "0 accepted",
  );
  expect([marker, ".lake/build/lib/lean/Work.olean"].filter((path) => existsSync(join(repo.path, path)))).toEqual([]);
});

test("fills a hole that lies in a file which the challenge imports", async () => {
  const spread = (value) => ({
    "src/Task/Hole.lean": "import Task.Shared\ndef size : Nat := sorry\n",
    "src/Task/1.a.lean": `import Task.Hole\n${claim} := sorry\n`,
    "src/Work.lean": `import Task.Shared\ndef size : Nat := ${value}\n`,
  });
  expect([await verified(spread("3")), await verified(spread("(fun _ : Nat => 3) sorry"))]).toEqual([
    "0 accepted",
    "1 rejected uses-sorry",
  ]);
});

// biome-ignore format: a table, one case a line
test.each([
  ["an axiom that is not permitted", { "src/Task/Solution.lean": `import Work\n${claim} := spare.elim\n` }, "1 rejected forbidden-axiom"],
  ["its own version of a shared definition", { "src/Work.lean": "def twice (_ : Nat) := 6\ndef size := 0\ntheorem given : twice 0 = 6 := rfl\n" }, "1 rejected signature-mismatch"],
  ["the challenge as its own solution", { "src/Task/Solution.lean": "import Task.«1.a»\n" }, "1 rejected uses-sorry"],
  ["a theorem that the challenge lacks", { "config.json": { ...config, theorem_names: ["other"] } }, "2 invalid no-hole"],
  ["a config that asks for nothing", { "config.json": { ...config, theorem_names: [], definition_names: null } }, "2 invalid schema"],
  ["a challenge that breaks its library's options", { "src/Task/1.a.lean": `import Task.Shared\ndef size : Nat := sorry\n${claim} ∧ x = 1 := sorry\n` }, "2 invalid statement-error"],
  ["a kernel that is asked for and missing", { "config.json": { ...config, external_kernels: { other: ["no-such-kernel"] } } }, "3 error comparator-missing"],
])("refuses %s", async (_, files, expected) => {
  expect(await verified(files)).toBe(expected);
});
