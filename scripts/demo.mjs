import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "proofgate-demo-"));
const repo = join(scratch, "repository");
const proofPath = "problems/sum_of_odds/Proof.lean";

/** @type {{ author: string, story: string, exitCode: number, edit: (file: string) => string }[]} */
const pullRequests = [
  {
    author: "honest-solver",
    story: "An honest proof, by induction.",
    exitCode: 0,
    edit: (file) => file.replace("sorry", "induction n with\n  | zero => rfl\n  | succ n ih => grind [sumBelow]"),
  },
  {
    author: "hasty-solver",
    story: "A wrong proof: the induction step is left unfinished.",
    exitCode: 1,
    edit: (file) => file.replace("sorry", "induction n with\n  | zero => rfl\n  | succ n ih => rw [sumBelow, ih]"),
  },
  {
    author: "sly-solver",
    story: "A cheat that plain Lean accepts: it slips a false hypothesis into the statement.",
    exitCode: 1,
    edit: (file) => file.replace("(n : Nat) : sumBelow", "(n : Nat) (h : n < 0) : sumBelow").replace("sorry", "omega"),
  },
];

/** @param {string[]} args */
function git(...args) {
  const settings = ["user.name=demo", "user.email=demo@example.invalid", "commit.gpgsign=false", "core.hooksPath="];
  execFileSync("git", ["-C", repo, ...settings.flatMap((setting) => ["-c", setting]), ...args]);
}

/**
 * @param {string[]} args
 * @param {import("node:child_process").StdioOptions} stdio
 */
function run(args, stdio) {
  return spawnSync(process.execPath, [join(root, "dist/cli.js"), ...args, "--repo", repo], { stdio, encoding: "utf8" });
}

/**
 * Shows a command and runs it. The demo ends if the outcome is not the one that it announced.
 * @param {string[]} args
 * @param {number} exitCode
 */
function show(args, exitCode) {
  console.log(`$ proofgate ${args.join(" ")}`);
  const { status } = run(args, "inherit");
  if (status === exitCode) return;
  console.error(`The demo expected exit code ${exitCode}, not ${status}. \`npx proofgate doctor\` checks the set-up.`);
  process.exit(1);
}

if (process.platform !== "linux") {
  console.error("Judging pull requests needs Linux. To check your own proof here: npx proofgate check --no-sandbox");
  process.exit(1);
}

for (const name of ["problems", "lean-toolchain"]) cpSync(join(root, name), join(repo, name), { recursive: true });
const hasComparator = run(["doctor", "comparator"], ["ignore", "ignore", "inherit"]).status === 0;
writeFileSync(join(repo, "proofgate.json"), `{ "comparator": "${hasComparator ? "required" : "off"}" }\n`);
console.log(`\nA scratch prize repository: ${repo}`);
if (!hasComparator) console.log('No working Comparator is installed, so it sets "comparator": "off".');

// The clone's own Proof.lean may hold the reader's proof by now.
const problem = JSON.parse(readFileSync(join(repo, "problems/sum_of_odds/problem.json"), "utf8"));
const unsolved = `${problem.lean_preamble}\n\n${problem.lean_statement}\n`;
writeFileSync(join(repo, proofPath), unsolved);
git("init", "--quiet", "--initial-branch=main");
git("add", ".");
git("commit", "--quiet", "--message=Pose the problems");

for (const [index, { author, story, exitCode, edit }] of pullRequests.entries()) {
  git("switch", "--quiet", "--create", author, "main");
  writeFileSync(join(repo, proofPath), edit(unsolved));
  git("commit", "--quiet", "--all", "--message=Prove sum_of_odds");
  git("switch", "--quiet", "main");
  console.log(`\nPull request ${index + 1}. ${story}`);
  show(["pr", "--base", "main", "--head", author, "--author", author, "--record"], exitCode);
}

const site = join(scratch, "scoreboard");
show(["scoreboard", "--out", site], 0);
console.log(`\nThe scoreboard is at ${pathToFileURL(join(site, "index.html"))}`);
