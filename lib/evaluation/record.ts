import { digestOf } from "../../judge/rules/digest.ts";
import type { LedgerEntry } from "../ledger/ledger.ts";
import type { Origin } from "../ledger/receipt.ts";
import type { ListedAttempt, Report } from "./report.ts";
import { type Run, runsFolder, transcriptPath } from "./runs.ts";
import type { Transcript } from "./transcript.ts";

export function runEntry(run: Run): LedgerEntry {
  return { path: `${runsFolder}/${run.id}.json`, value: run };
}

/** The ledger's entries for a run on public problems. The same run recorded twice is one. */
export function publicEntries(
  report: Report,
  { author, time, pull }: Omit<Origin, "head">,
  transcriptOf: (attempt: ListedAttempt) => Transcript,
): LedgerEntry[] {
  const { model, cutoff, pins } = report;
  const id = digestOf([model, cutoff ?? null, report.results, author.id ?? author.login.toLowerCase(), pull ?? null]);
  const results = report.results.map((result) => ({
    ...result,
    attempts: result.attempts.map(({ status, transcript }) => ({ status, transcript })),
  }));
  return [
    runEntry({ format: 1, kind: "public", id, model, cutoff, time, author, pull, pins, results }),
    ...report.results.flatMap(({ attempts }) =>
      attempts.map((attempt) => ({ path: transcriptPath(id, attempt.transcript), value: transcriptOf(attempt) })),
    ),
  ];
}
