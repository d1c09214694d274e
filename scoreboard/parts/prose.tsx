import { katex } from "@mdit/plugin-katex";
import MarkdownIt, { type StateInline } from "markdown-it";
import type { VNode } from "preact";

const longestRendered = 100_000;

/** KaTeX keeps `\gdef` here. It is emptied for each text, so that one problem cannot change how another reads. */
const macros: Record<string, string> = {};

/** `$$…$$` or `\[…\]` within a paragraph, as docstrings have it. The plugin knows them only on lines of their own. */
function displayInLine(state: StateInline, silent: boolean): boolean {
  const closing = { $$: "$$", "\\[": "\\]" }[state.src.slice(state.pos, state.pos + 2)];
  const end = closing ? state.src.indexOf(closing, state.pos + 2) : -1;
  if (end < 0 || end + 2 > state.posMax) return false;
  if (!silent) state.push("math_block", "math", 0).content = state.src.slice(state.pos + 2, end);
  state.pos = end + 2;
  return true;
}

// MathML needs no fonts or style sheet. Docstrings are often indented, which must not make them code.
const markdown = new MarkdownIt({ html: false, linkify: true }).disable(["image", "code"]).use(katex, {
  output: "mathml",
  delimiters: "all",
  allowInlineWithSpace: true,
  macros,
  maxSize: 10,
  errorColor: "inherit",
  logger: () => "ignore" as const,
  // A wide formula scrolls, so the keyboard must reach it.
  transformer: (html: string) => html.replace(/^<p(.*)<\/p>\n$/s, '<span tabindex="0"$1</span>'),
});
markdown.inline.ruler.after("text", "display_in_line", displayInLine);
markdown.validateLink = (url) => /^https?:\/\//i.test(url);
markdown.renderer.rules.heading_open = () => '<p class="subhead">';
markdown.renderer.rules.heading_close = () => "</p>";

function htmlOf(text: string): string {
  for (const name of Object.keys(macros)) delete macros[name];
  try {
    if (text.length <= longestRendered) return markdown.render(text);
  } catch (error) {
    // KaTeX runs out of stack on a formula that is nested thousands deep.
    if (!(error instanceof RangeError)) throw error;
  }
  return markdown.utils.escapeHtml(text);
}

/** Someone else's Markdown with maths. It can hold no HTML, no image, and no link but to the web. */
export function Prose({ text }: { text: string }): VNode {
  return <div class="prose" dangerouslySetInnerHTML={{ __html: htmlOf(text) }} />;
}
