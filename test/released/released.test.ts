import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { ledgerBranch } from "../../lib/ledger/ledger.ts";
import { openReceipt } from "../../lib/ledger/published.ts";
import { Git } from "../../lib/repository/git.ts";
import { readJson } from "../evaluation/replies.ts";
import { root, scratchFolder, TestRepo } from "../support/repo.ts";

// Each folder here was written by the release that introduced its format, and is never edited.
const here = join(root, "test/released");

function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file) => ({ file, path: relative(folder, file), value: readJson(file) }));
}

/** A model's scores are now over the whole set, and are left out of the comparison. */
const withoutScores = (board) =>
  JSON.parse(JSON.stringify(board, (key, value) => (key === "scores" ? undefined : value)));

/** A repository with the problems and the ledgers of these folders, byte for byte. */
function repoOf(...names) {
  const repo = new TestRepo();
  const copy = (part, to) => {
    for (const name of names) cpSync(join(here, name, part), join(repo.path, to), { recursive: true });
    repo.commit();
  };
  copy("problems", "problems");
  repo.git("switch", "-q", "--orphan", ledgerBranch);
  copy("ledger", ".");
  repo.git("switch", "-q", "main");
  return repo;
}

async function siteOf(repo) {
  const out = scratchFolder();
  expect((await repo.run(["scoreboard", "--out", out])).code).toBe(0);
  return { out, board: readJson(join(out, "scoreboard.json")) };
}

const formats = readdirSync(here).filter((name) => name.startsWith("format-"));
const boardOf = (name) => readJson(join(here, name, "scoreboard.json"));

describe.each(formats)("what was stored in %s", (name) => {
  const ledger = filesIn(join(here, name, "ledger"));
  const repo = repoOf(name);

  test("gives the same scoreboard, which publishes each result's receipt whole", async () => {
    const { out, board } = await siteOf(repo);
    expect(board).toMatchObject(withoutScores(boardOf(name)));
    for (const { id } of board.results) {
      const { file, value } = ledger.find(({ value }) => value.id === id);
      const stored =
        value.format === 1 ? value : await openReceipt(readFileSync(file, "utf8"), file, new Git(repo.path));
      expect(readJson(join(out, `result/${id}.json`))).toEqual(stored);
    }
  });

  test.each(ledger.filter(({ value }) => value.posed))("$path replays, on another judge", async ({ file, value }) => {
    const { code, lines } = await repo.run(["replay", file]);
    const { findings, signature } = value.verdict;
    const status = findings.some(({ code }) => code === "kernel-needs-review") ? "accepted" : value.verdict.status;
    expect({ code, lines }).toMatchObject({ code: 0, lines: [{ status, reproduced: true }] });
    if (name !== "format-1-large-answer") expect(lines[0].signature).toBe(signature);
  });
});

test("a bounded answer that the judge now proves in another way keeps its meaning", async () => {
  const { code, lines } = await repoOf("format-1-large-answer").run(["reverify", "--all"]);
  expect({ code, lines }).toMatchObject({
    code: 0,
    lines: [{ status: "accepted", axioms: ["propext"], findings: [] }],
  });
});

test("both formats in one ledger give each result the standing that it has alone", async () => {
  const { board } = await siteOf(repoOf(...formats));
  const byId = (results) => results.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  expect(byId(board.results)).toMatchObject(byId(formats.flatMap((name) => boardOf(name).results)));
});
