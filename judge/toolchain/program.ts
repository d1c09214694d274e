import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, dirname, join } from "node:path";
import pLimit from "p-limit";
import { digestOf, sha256 } from "../shared/digest.ts";
import { executable, packageRoot } from "../shared/home.ts";
import type { Cache } from "./cache.ts";
import { runTrusted, type Toolchain, toolPath } from "./toolchain.ts";

export interface Program {
  folder: string;
  path: string;
  /** Differs between any two builds. Snapshots hold code addresses, so they belong to one build. */
  id: string;
  /** The file with the axioms of every constant in the toolchain's own library. */
  axiomTable: string;
}

interface Recipe {
  /** The module that has `main`. */
  main: string;
  /** The folders of this package that hold its modules. */
  folders: string[];
  /** Without it, the program writes its own. */
  axiomTable?: string;
}

const tableName = "axioms.table";

type Sources = Map<string, { path: string; digest: string; imports: string[] }>;

/** The Lean files under these folders of the package, as paths from its root. */
export function leanSources(folders: string[]): string[] {
  const under = (folder: string): string[] =>
    readdirSync(join(packageRoot(), folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  return folders.flatMap(under).filter((path) => path.endsWith(".lean"));
}

function collect(module: string, paths: string[], sources: Sources = new Map()): Sources {
  const found = paths.find((path) => basename(path) === `${module}.lean`);
  if (sources.has(module) || found === undefined) return sources;
  const path = join(packageRoot(), found);
  const bytes = readFileSync(path);
  const imports = (bytes.toString("latin1").match(/(?<=^import )\w+/gm) ?? []).filter((name) => name !== "Lean");
  sources.set(module, { path, digest: sha256(bytes), imports });
  for (const name of imports) collect(name, paths, sources);
  return sources;
}

/** Links against the toolchain's shared libraries: a static link takes five times as long and 200 MB. */
async function compile(toolchain: Toolchain, sources: Sources, work: string): Promise<string> {
  const limit = pLimit(availableParallelism());
  const tool = (name: string, ...args: string[]): Promise<string> =>
    limit(() => runTrusted(toolchain, toolPath(toolchain, name), args, { cwd: work, env: { LEAN_PATH: work } }));
  const elaborated = new Map<string, Promise<unknown>>();
  const elaborate = (module: string): Promise<unknown> => {
    const source = sources.get(module)?.path ?? "";
    const done =
      elaborated.get(module) ??
      Promise.all(sources.get(module)?.imports.map(elaborate) ?? []).then(() =>
        tool("lean", "-R", dirname(source), source, "-o", `${module}.olean`, "-c", `${module}.c`),
      );
    elaborated.set(module, done);
    return done;
  };
  const modules = [...sources.keys()];
  await Promise.all(modules.map((module) => elaborate(module).then(() => tool("leanc", "-O2", "-c", `${module}.c`))));

  const libraries = ["Init_shared", "leanshared_2", "leanshared_1", "leanshared"]
    .filter((name) =>
      ["so", "dylib", "dll.a"].some((type) => existsSync(join(toolchain.library, `lib${name}.${type}`))),
    )
    .map((name) => `-l${name}`);
  const runPath = process.platform === "win32" ? [] : ["-Xlinker", "-rpath", "-Xlinker", toolchain.library];
  const output = join(work, executable("program"));
  await tool(
    "leanc",
    "-o",
    output,
    ...modules.map((module) => `${module}.o`),
    `-L${toolchain.library}`,
    ...libraries,
    ...runPath,
  );
  return output;
}

/** Our Lean programs ship as source, and are compiled once for each toolchain. */
export async function obtainProgram(
  toolchain: Toolchain,
  cache: Cache,
  recipe: Recipe,
  progress?: (message: string) => void,
): Promise<Program> {
  const sources = collect(recipe.main, leanSources(recipe.folders));
  const key = digestOf([toolchain.identity, recipe.main, [...sources.values()].map(({ digest }) => digest)]);
  const { folder, id } = await cache.obtain("programs", key, async (staged) => {
    progress?.(
      `Compiling proofgate's ${recipe.main} program for Lean ${toolchain.version} (once, about half a minute)`,
    );
    const work = cache.staging();
    const path = join(staged, executable("program"));
    renameSync(await compile(toolchain, sources, work), path);
    cache.discard(work);
    if (!recipe.axiomTable)
      await runTrusted(toolchain, path, ["axioms", tableName, toolchain.library], { cwd: staged });
  });
  return {
    folder,
    id,
    path: join(folder, executable("program")),
    axiomTable: recipe.axiomTable ?? join(folder, tableName),
  };
}
