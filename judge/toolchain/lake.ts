import { existsSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative, resolve } from "node:path";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import * as z from "zod";
import { digestOf } from "../shared/digest.ts";
import { stampOf } from "../shared/home.ts";
import { manifestPath, toolchainPath } from "../shared/pins.ts";
import { fault } from "../shared/verdict.ts";
import type { Cache } from "./cache.ts";
import { LakeRunner, restsOnProblems } from "./lake-runner.ts";
import * as project from "./project-files.ts";
import type { Toolchain } from "./toolchain.ts";

/** What Lean needs in order to read a file as the project's editor would. */
export interface LibrarySetup {
  /** Changes whenever an imported module or an option does. */
  identity: string;
  searchPath: string[];
  sourcePath: string[];
  options: [string, string][];
  dynlibs: string[];
  plugins: [string, string | null][];
}

export const noLibraries: LibrarySetup = {
  identity: "",
  searchPath: [],
  sourcePath: [],
  options: [],
  dynlibs: [],
  plugins: [],
};

export function libraryFolders(setup: LibrarySetup): string[] {
  return [...setup.searchPath, ...[...setup.dynlibs, ...setup.plugins.map(([path]) => path)].map(dirname)];
}

const fileSetupSchema = z.object({
  isModule: z.boolean().default(false),
  importArts: z.record(z.string(), z.unknown()).default({}),
  options: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).default({}),
  dynlibs: z.array(z.string()).default([]),
  plugins: z.array(z.union([z.string(), z.object({ path: z.string(), initFn: z.string().nullish() })])).default([]),
});
type FileSetup = z.infer<typeof fileSetupSchema>;
const parseSetup = (reply: string): FileSetup => fileSetupSchema.parse(JSON.parse(reply));
const noImports = JSON.stringify({ imports: [], isModule: false });

/** `modules` are the imported ones, as paths without an ending. */
type Built = Omit<LibrarySetup, "identity"> & { modules: string[] };

/** Lake's answer holds for as long as these files keep their stamps. The project's own come first. */
interface Answer {
  setup: LibrarySetup;
  stamps: [path: string, stamp: string][];
}

/** So many files are looked at on every call. The rest, such as Mathlib's, get a few percent of our time. */
const alwaysChecked = 200;
const restMsPerFile = 0.1;
const maxRounds = 4;

const stamped = (paths: string[]): Answer["stamps"] => [...new Set(paths)].map((path) => [path, stampOf(path)]);

/** `A.«b.c»` is `A/b.c`. */
const pathOfModule = (name: string): string =>
  join(...(name.match(/«[^»]*»|[^.]+/g) ?? []).map((part) => part.replace(/^«|»$/g, "")));

/** Lean would load a file that was compiled for an earlier lakefile, though Lake will never build it again. */
function refuseLeftovers(header: string, built: string[], searchPath: string[]): void {
  const code = header.replace(/\/-.*?-\/|--[^\n]*/gs, " ");
  for (const [, name = ""] of code.matchAll(/\bimport\s+(?:all\s+)?((?:«[^»]*»|\S)+)/g)) {
    const module = pathOfModule(name);
    if (built.includes(module) || !searchPath.some((folder) => existsSync(join(folder, `${module}.olean`)))) continue;
    throw fault("stale-library", `${name} is left over from an earlier build. Add its library to the lakefile.`);
  }
}

/** A trusted Lake project. Lake runs only when a file that the imports rest on has changed since the last time. */
export class LakeProject {
  private readonly root: string;
  private readonly toolchain: Toolchain;
  private readonly cache: Cache;
  private readonly lake: LakeRunner;
  /** Each keeps the stamps of all its imports alive, and a server meets any number of headers. */
  private readonly latest = new LRUCache<string, LibrarySetup>({ max: 64 });
  private readonly pending = new Map<string, Promise<LibrarySetup>>();
  private readonly watched = new WeakMap<LibrarySetup, { stamps: Answer["stamps"]; sweepAt: number }>();
  private readonly inTurn = pLimit(1);

  constructor(root: string, toolchain: Toolchain, cache: Cache, progress?: (message: string) => void) {
    this.root = realpathSync(root);
    this.toolchain = toolchain;
    this.cache = cache;
    this.lake = new LakeRunner(this.root, toolchain, cache, progress);
  }

  /** Builds what `header` imports. With `file`, the options are those of that module. */
  async setup(header: string, file?: string): Promise<LibrarySetup> {
    const request = JSON.stringify([header, file]);
    const known = this.latest.get(request);
    if (known && this.isCurrent(known)) return known;
    const pending = this.pending.get(request) ?? this.obtain(header, file).finally(() => this.pending.delete(request));
    this.pending.set(request, pending);
    const setup = await pending;
    this.latest.set(request, setup);
    return setup;
  }

  /** False once Lake might build the imports differently, or something has rebuilt them. */
  isCurrent(setup: LibrarySetup): boolean {
    const watch = this.watched.get(setup);
    if (!watch) return false;
    const sweep = performance.now() >= watch.sweepAt;
    const due = sweep ? watch.stamps : watch.stamps.slice(0, alwaysChecked);
    if (due.some(([path, stamp]) => stampOf(path) !== stamp)) {
      this.watched.delete(setup);
      return false;
    }
    if (sweep) watch.sweepAt = performance.now() + due.length * restMsPerFile;
    return true;
  }

  private watch({ setup, stamps }: Answer): LibrarySetup {
    this.watched.set(setup, { stamps, sweepAt: 0 });
    return setup;
  }

  private async obtain(header: string, file?: string): Promise<LibrarySetup> {
    const key = digestOf(["answer", this.toolchain.identity, this.root, header, file ?? ""]);
    const stored = this.cache.find("lake", key);
    if (stored) {
      const setup = this.watch(JSON.parse(readFileSync(join(stored.folder, "answer.json"), "utf8")) as Answer);
      if (this.isCurrent(setup)) return setup;
      this.cache.discard(stored.folder);
    }
    const answer = await this.inTurn(() =>
      this.cache.exclusively(digestOf(this.root), () => this.askUntilSettled(header, file)),
    );
    // What such a lakefile reads we can only guess, so each run asks Lake once.
    if (!project.ownPackages(this.root).some(project.hasOtherInputs)) {
      const staged = this.cache.staging();
      writeFileSync(join(staged, "answer.json"), JSON.stringify(answer));
      this.cache.publish("lake", key, staged);
    }
    return this.watch(answer);
  }

  /** A source that was saved while Lake ran may be newer than what Lake built from it. */
  private async askUntilSettled(header: string, file?: string): Promise<Answer> {
    for (let round = 0; round < maxRounds; round++) {
      await this.lake.fetchDependencies();
      const started = Date.now();
      const manifest = join(this.root, manifestPath);
      const writtenByLake = existsSync(manifest) ? undefined : manifest;
      const setup = await this.askLake(header, file);
      const { inputs, outputs } = this.filesBehind(setup);
      const compiled = stamped(outputs);
      const stamps = [...stamped(inputs), ...compiled];
      const savedMeanwhile = (path: string): boolean => {
        const changed = statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
        return path !== writtenByLake && changed >= started && changed <= Date.now() + 1;
      };
      if (inputs.some(savedMeanwhile)) continue;
      const checkouts = project.dependenciesOf(this.root).flatMap(({ pin }) => pin?.checkout ?? []);
      const rank = (path: string): number => Number(checkouts.some((folder) => project.isWithin(folder, path)));
      const { modules: _, ...rest } = setup;
      return {
        setup: { ...rest, identity: digestOf([rest.options, rest.plugins, compiled]) },
        stamps: [0, 1].flatMap((wanted) => stamps.filter(([path]) => rank(path) === wanted)),
      };
    }
    throw fault("library-changing", "The project's files keep changing while Lake builds them. Run this again.");
  }

  private async askLake(header: string, file?: string): Promise<Built> {
    const pinned = new Set(project.dependenciesOf(this.root).map(({ name }) => name));
    const environment = await this.lake.run(["env"]);
    const unpinned = project.dependenciesOf(this.root).find(({ name, pin }) => pin && !pinned.has(name));
    if (unpinned) {
      const remedy = `Commit ${manifestPath} beside ${toolchainPath}.`;
      throw fault("dependency-mismatch", `${unpinned.name} was not pinned. ${remedy}`);
    }
    const askOwn = async (path: string, ...flags: string[]): Promise<FileSetup> =>
      parseSetup(await this.lake.run(["setup-file", path, "-", ...flags], noImports));
    // Two Lakes must not build at once. Usually this one has nothing to build, and need not wait.
    const early = file === undefined ? undefined : askOwn(file, "--no-build").catch(() => undefined);
    const imports = await this.build(header);
    // For a `module`, Lake lists only the imports that it can see, though the rest are built too.
    const names = Object.keys(imports.importArts);
    const all = imports.isModule ? await this.build(names.map((name) => `import ${name}\n`).join("")) : imports;
    const own = file === undefined ? imports : ((await early) ?? (await askOwn(file)));

    const folders = (variable: string): string[] =>
      (new RegExp(`^${variable}=(.*)$`, "m").exec(environment)?.[1] ?? "")
        .split(delimiter)
        .filter((folder) => folder !== "")
        .map((folder) => resolve(this.root, folder))
        .filter((folder) => existsSync(folder));
    const searchPath = folders("LEAN_PATH").filter(
      (folder) => folder !== this.root && folder !== this.toolchain.library,
    );
    const modules = this.importedModules(all, searchPath);
    refuseLeftovers(header, modules, searchPath);
    const plugins = [...imports.plugins, ...own.plugins].map((plugin): [string, string | null] =>
      typeof plugin === "string" ? [plugin, null] : [plugin.path, plugin.initFn ?? null],
    );
    return {
      searchPath,
      sourcePath: [...new Set(folders("LEAN_SRC_PATH"))],
      options: Object.entries(own.options).map(([name, value]) => [name, String(value)]),
      dynlibs: [...new Set([...imports.dynlibs, ...own.dynlibs])],
      plugins: [...new Map(plugins)],
      modules,
    };
  }

  private async build(header: string): Promise<FileSetup> {
    await this.lake.provideMathlib(header);
    return parseSetup(await this.lake.setupHeader(header));
  }

  /** Before 4.33, Lake is not known to list indirect imports, so all modules count. */
  private importedModules({ importArts }: FileSetup, searchPath: string[]): string[] {
    if (this.toolchain.version.localeCompare("4.33", "en", { numeric: true }) >= 0)
      return Object.keys(importArts).sort().map(pathOfModule);
    return searchPath.flatMap((folder) =>
      project
        .pathsUnder(folder, join(folder, "problems"))
        .flatMap((path) => /^.*(?=\.olean$)/.exec(relative(folder, path)) ?? []),
    );
  }

  private filesBehind(setup: Built): Record<"inputs" | "outputs", string[]> {
    const present = (folders: string[], ending: string): string[] =>
      folders.flatMap((folder) => setup.modules.map((module) => join(folder, module + ending)).filter(existsSync));
    const sources = present(setup.sourcePath, ".lean");
    const problems = project.problemsFolder(this.root);
    const submitted = sources.find((path) => problems && project.isWithin(problems, realpathSync.native(path)));
    if (submitted) throw restsOnProblems(relative(this.root, submitted));

    const configuration = [...project.ownPackages(this.root), ...project.dependenciesOf(this.root)].flatMap(
      ({ lakefiles, pin }) => [...lakefiles, ...(pin ? [join(pin.checkout, ".git", "HEAD")] : [])],
    );
    const workspace = [manifestPath, ".lake/package-overrides.json"].map((path) => join(this.root, path));
    return {
      inputs: [...workspace, ...configuration, ...project.otherInputs(this.root), ...sources],
      // A module's other parts are always written together with its .olean.
      outputs: [...present(setup.searchPath, ".olean"), ...setup.dynlibs, ...setup.plugins.map(([path]) => path)],
    };
  }
}
