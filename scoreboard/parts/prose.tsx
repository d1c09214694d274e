import { katex } from "@mdit/plugin-katex";
import MarkdownIt from "markdown-it";
import type { VNode } from "preact";

const longestRendered = 100_000;

/** KaTeX keeps `\gdef` here. It is emptied for each text, so that one problem cannot change how another reads. */
const macros: Record<string, string> = {};

// MathML needs no fonts or style sheet. Docstrings are often indented, which must not make them code.
const markdown = new MarkdownIt({ html: false, linkify: true }).disable(["image", "code"]).use(katex, {
  output: "mathml",
  delimiters: "all",
  macros,
  maxSize: 10,
  errorColor: "inherit",
  logger: () => "ignore" as const,
  transformer: (html: string, display: boolean) => (display ? html.replace("<p", '<p tabindex="0"') : html),
});
markdown.validateLink = (url) => /^https?:\/\//i.test(url);
markdown.renderer.rules.heading_open = () => '<p class="subhead">';
markdown.renderer.rules.heading_close = () => "</p>";

/** Someone else's Markdown with maths. It can hold no HTML, image or link but to the web. */
export function Prose({ text }: { text: string }): VNode {
  if (text.length > longestRendered) return <div class="prose">{text}</div>;
  for (const name of Object.keys(macros)) delete macros[name];
  return <div class="prose" dangerouslySetInnerHTML={{ __html: markdown.render(text) }} />;
}
