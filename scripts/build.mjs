import { chmodSync, readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

/** On the way to every verdict. Resolving their many small files would be most of Node's start. */
const bundled = ["zod", "commander", "diff", "canonicalize", "p-limit", "@humanwhocodes/momoa"];
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });

await build({
  entryPoints: { cli: "cli/main.ts", app: "app/main.ts", index: "lib/index.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies).filter((name) => !bundled.includes(name)),
  banner: {
    js: 'import { createRequire as createRequireForBundle } from "node:module"; const require = createRequireForBundle(import.meta.url);',
  },
  logLevel: "warning",
});
chmodSync("dist/cli.js", 0o755);
