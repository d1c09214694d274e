import { randomUUID } from "node:crypto";
import * as core from "@actions/core";
import type { Annotation } from "../lib/report/annotations.ts";
import type { CheckReport } from "../lib/report/check.ts";
import { inert } from "../lib/report/inert.ts";
import { inertLines } from "../lib/report/markdown.ts";

/** The runner shows no more than this many of each level in one step. */
const annotationsOfOneLevel = 10;
const commands = { failure: core.error, warning: core.warning, notice: core.notice };

/** For anything that may quote a submission: the runner obeys no command until a token that nobody could know. */
export function logText(text: string): void {
  const token = randomUUID();
  core.info(`::stop-commands::${token}\n${inertLines(text)}\n::${token}::`);
}

function logAnnotations(annotations: Annotation[]): void {
  for (const [level, command] of Object.entries(commands)) {
    const shown = annotations
      .filter(({ annotation_level }) => annotation_level === level)
      .slice(0, annotationsOfOneLevel);
    for (const { path, title, message, start_line, end_line, start_column, end_column } of shown) {
      const columns = { startColumn: start_column, endColumn: end_column };
      command(message, { title, file: inert(path), startLine: start_line, endLine: end_line, ...columns });
    }
  }
}

export async function showReport({ title, summary, text = "", annotations }: CheckReport): Promise<void> {
  logAnnotations(annotations);
  await core.summary.addRaw(`## ${title}\n\n${summary}\n\n${text}`, true).write();
}
