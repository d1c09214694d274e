import { build } from "esbuild";

// Node 20 cannot run TypeScript.
const outfile = "node_modules/.cache/bench.mjs";
await build({
  entryPoints: ["test/bench/main.ts"],
  outfile,
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
});
await import(`../${outfile}`);
