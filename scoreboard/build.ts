import { h } from "preact";
import { render } from "preact-render-to-string";
import { listProblemIds, loadProblem, workingTree } from "../lib/catalog/repository.ts";
import { readRecords } from "../lib/credit/records.ts";
import { sealSchema, sealsFolder } from "../lib/credit/seal.ts";
import { standingsOf } from "../lib/credit/standings.ts";
import { Git } from "../lib/git.ts";
import { receiptSchema, receiptsFolder } from "../lib/ledger/receipt.ts";
import { writeSite } from "./write.ts";

export interface SiteOptions {
  /** The problem repository: its working tree gives the problems, and its ledger branch the results. */
  repo: string;
  out: string;
  /** `owner/name` on GitHub, for links to its editor. */
  repository?: string;
  /** The trusted branch; `main` by default. */
  branch?: string;
  /** Where the site is served, for the feed and for badges. */
  siteUrl?: string;
}

export interface SiteSummary {
  out: string;
  problems: number;
  results: number;
  solvers: number;
  files: number;
}

export async function buildSite({ repo, out }: SiteOptions): Promise<SiteSummary> {
  const git = new Git(repo);
  const problems = await Promise.all(listProblemIds(repo).map((id) => loadProblem(workingTree(repo), id)));
  const receipts = await readRecords(git, receiptsFolder, receiptSchema);
  const standings = standingsOf({ problems, receipts, seals: await readRecords(git, sealsFolder, sealSchema) });
  const solvers = standings.solvers
    .filter(({ solved }) => solved > 0)
    .map(({ name, solved, firstSolves }) => ({ name, solved, firstSolves }));
  const list = h("ol", null, ...solvers.map(({ name, solved }) => h("li", null, `${name}: ${solved}`)));
  const files = writeSite(out, [
    ["index.html", `<!doctype html><meta charset="utf-8"><title>Scoreboard</title>${render(list)}`],
    ["scoreboard.json", `${JSON.stringify({ format: 1, solvers })}\n`],
  ]);
  return { out, problems: problems.length, results: standings.results.length, solvers: solvers.length, files };
}
