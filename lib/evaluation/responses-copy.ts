import { appendFileSync, existsSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { responsesName } from "./report.ts";
import type { ResponseLine } from "./responses.ts";

/** Each line of a copy starts with this, which tells it from replies that exist nowhere else. */
const mark = '{"copy":true,';

export async function isCopy(path: string): Promise<boolean> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(mark.length)).finally(() => file.close());
  return buffer.toString() === mark;
}

/** What `folder` holds under the name of the responses: the `source` itself, other replies, or nothing to lose. */
export async function responsesIn(folder: string, source: string): Promise<"source" | "other" | "replaceable"> {
  const path = join(folder, responsesName);
  if (!existsSync(path)) return "replaceable";
  const [ours, theirs] = [statSync(path), statSync(source)];
  if (ours.dev === theirs.dev && ours.ino === theirs.ino) return "source";
  return (await isCopy(path)) ? "replaceable" : "other";
}

/** Passes the lines on, and leaves them in `folder` once all are read. Keys that we do not read are left out. */
export async function* copiedTo(folder: string, lines: AsyncIterable<ResponseLine>): AsyncGenerator<ResponseLine> {
  const scratch = join(folder, `.${process.pid}.${responsesName}`);
  writeFileSync(scratch, "");
  try {
    for await (const line of lines) {
      const { id, reply, refusal } = line;
      appendFileSync(scratch, `${JSON.stringify({ copy: true, id, ...reply, error: refusal?.message })}\n`);
      yield line;
    }
    if (statSync(scratch).size > 0) renameSync(scratch, join(folder, responsesName));
  } finally {
    rmSync(scratch, { force: true });
  }
}
