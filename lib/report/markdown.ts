import { inert } from "./inert.ts";

/** Cuts at a character, never inside one. GitHub counts its limits in bytes. */
export function clip(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - Buffer.byteLength("…")));
  return `${text.slice(0, read)}…`;
}

export function inertLines(text: string): string {
  return text.split("\n").map(inert).join("\n");
}

function fenceFor(text: string, shortest: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), shortest));
}

/** Someone else's text as code, where GitHub sees no HTML, link or mention. A bar would end a table's cell even there. */
export function code(text: string): string {
  const shown = clip(inert(text), 300).replaceAll("|", "∣");
  const fence = fenceFor(shown, 1);
  return shown.trim() === "" ? "" : `${fence} ${shown} ${fence}`;
}

export function codeBlock(text: string, maxBytes: number): string {
  const shown = clip(inertLines(text), maxBytes);
  const fence = fenceFor(shown, 3);
  return `${fence}text\n${shown}\n${fence}`;
}

export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** As many whole blocks as fit, so that no cut falls inside a fence. */
export function withinBytes(blocks: string[], maxBytes: number, describeRest: (count: number) => string): string {
  let room = maxBytes - Buffer.byteLength(describeRest(blocks.length));
  const cut = blocks.findIndex((block) => {
    room -= Buffer.byteLength(block) + 2;
    return room < 0;
  });
  return (cut === -1 ? blocks : [...blocks.slice(0, cut), describeRest(blocks.length - cut)]).join("\n\n");
}
