import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleOptions } from "./bundle-options.mjs";
import { licencesFile, licencesOf } from "./licences.mjs";

rmSync("dist", { recursive: true, force: true });

// Every package is bundled. The `dependencies` of package.json are only those that the library's types name.
const { metafile } = await build({
  ...bundleOptions,
  entryPoints: { cli: "cli/main.ts", "all-commands": "cli/all-commands.ts", app: "app/main.ts", index: "lib/index.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  metafile: true,
});
await build({ ...bundleOptions, entryPoints: ["cli/check-alone.ts"], outdir: "dist/check" });
writeFileSync(`dist/${licencesFile}`, licencesOf(metafile));
chmodSync("dist/cli.js", 0o755);
