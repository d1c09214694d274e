import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { findSandbox, type Job, noSandbox, type Sandbox } from "../sandbox/sandbox.ts";
import { Supervised } from "../sandbox/supervisor.ts";
import { digestOf } from "../shared/digest.ts";
import { packageRoot } from "../shared/home.ts";
import type { Pins } from "../shared/pins.ts";
import { withUnixLines } from "../shared/text.ts";
import { fault } from "../shared/verdict.ts";
import { Cache } from "./cache.ts";
import { explainLeanEnding } from "./endings.ts";
import { LakeProject, type LibrarySetup, libraryFolders, noLibraries } from "./lake.ts";
import { obtainProgram, type Program } from "./program.ts";
import { manifestAt, ownSourcesDigest } from "./project-files.ts";
import { Session } from "./session.ts";
import { ImportSnapshots } from "./snapshots.ts";
import { findToolchain, type Toolchain } from "./toolchain.ts";
import type { Assignment } from "./worker.ts";

export interface WorkspaceOptions {
  /** The problem repository. Problems of one repository never see the cached statements of another. */
  repo: string;
  /** The trusted content of `lean-toolchain`. */
  toolchain: string;
  /** The folder of the trusted Lake project, if there is one. */
  lakeProject?: string;
  /** `false` runs Lean with the user's own rights. */
  sandbox?: boolean;
  /** For work that often runs once on a new machine. Imports then get a snapshot only once several runs have met them. */
  oneOff?: boolean;
  progress?: (message: string) => void;
}

/** The imports of a file, with all that is needed to load them. */
export interface Header {
  text: string;
  /** The file of the Lake project whose options apply. */
  lakeFile?: string;
  libraries: LibrarySetup;
  key: string;
}

/** For a Lean that uses glibc's allocator: long free lists speed up tactics. */
const allocatorSettings = "glibc.malloc.tcache_count=4000";

function judgePin(): Pins["judge"] {
  const root = packageRoot();
  const sources = readdirSync(join(root, "judge"), { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => /\.(?:ts|lean)$/.test(name))
    .sort()
    .map((name) => withUnixLines(readFileSync(join(root, "judge", name), "utf8")));
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8")) as { version: string };
  const pin = { version, digest: digestOf(sources) };
  if (!existsSync(join(root, ".git"))) return pin;
  try {
    return {
      ...pin,
      commit: execFileSync("git", ["-C", root, "rev-parse", "HEAD"], { stdio: "pipe" }).toString().trim(),
    };
  } catch {
    return pin;
  }
}

export function pinsOf({ toolchain, lakeProject }: WorkspaceOptions): Pins {
  const libraries = (lakeProject ? manifestAt(lakeProject).packages : []).flatMap(({ name, rev, url }) =>
    rev === undefined ? [] : [{ name, rev, url }],
  );
  return {
    lean: toolchain,
    libraries,
    ...(lakeProject ? { project: ownSourcesDigest(lakeProject) } : {}),
    judge: judgePin(),
  };
}

/** The pinned Lean and libraries on this machine, and the way to start processes on them. */
export class Workspace {
  readonly toolchain: Toolchain;
  readonly sandbox: Sandbox;
  readonly cache: Cache;
  readonly snapshots = new ImportSnapshots(this);
  /** The cache group that holds this repository's statements. */
  readonly statementsGroup: string;
  readonly options: WorkspaceOptions;
  /** Grows whenever a library is built anew. */
  readonly librariesSeen = new Set<string>();
  private readonly lake: LakeProject | undefined;
  private readonly running = new Set<Supervised>();
  private readonly closing = new AbortController();
  private compiled: Promise<Program> | undefined;

  constructor(options: WorkspaceOptions) {
    this.options = options;
    this.toolchain = { ...findToolchain(options.toolchain), signal: this.closing.signal };
    this.sandbox = options.sandbox === false ? noSandbox : findSandbox();
    this.cache = new Cache();
    this.statementsGroup = `statements-${digestOf(resolve(options.repo))}`;
    this.lake = options.lakeProject
      ? new LakeProject(options.lakeProject, this.toolchain, this.cache, options.progress)
      : undefined;
  }

  judgeProgram(): Promise<Program> {
    const recipe = { main: "Judge", folders: ["judge"] };
    this.compiled ??= obtainProgram(this.toolchain, this.cache, recipe, this.options.progress).catch((error) => {
      this.compiled = undefined;
      throw error;
    });
    return this.compiled;
  }

  /** After a fault: looks again at whatever another process may have dropped from the cache. */
  refresh(): void {
    this.compiled = this.compiled?.then(() => {
      this.compiled = undefined;
      return this.judgeProgram();
    });
  }

  /** Has Lake build the imports, if they are a library's and not up to date. */
  async header(text: string, lakeFile?: string): Promise<Header> {
    const libraries = (await this.lake?.setup(text, lakeFile)) ?? noLibraries;
    this.librariesSeen.add(libraries.identity);
    return { text, lakeFile, libraries, key: digestOf([this.toolchain.identity, libraries.identity, text]) };
  }

  /** False once Lake would build the imports again, or has. */
  isCurrent({ libraries }: Header): boolean {
    return this.lake?.isCurrent(libraries) ?? true;
  }

  /** The toolchain's library comes first, so that no package can stand in for part of it. */
  searchPath(header: Header): string[] {
    return [this.toolchain.library, ...header.libraries.searchPath];
  }

  /** Whether the toolchain or a library has this module. The caller makes sure that the name is safe as a path. */
  hasModule(header: Header, name: string[]): boolean {
    const isIn = (folders: string[], ending: string): boolean =>
      folders.some((folder) => existsSync(join(folder, ...name) + ending));
    return (
      name[0] !== "problems" && (isIn(this.searchPath(header), ".olean") || isIn(header.libraries.sourcePath, ".lean"))
    );
  }

  /** Adds the toolchain and the libraries to what a job may read. */
  jobOn(header: Header, job: Job): Job {
    const [bin, lib] = [join(this.toolchain.prefix, "bin"), join(this.toolchain.prefix, "lib")];
    const readable = [bin, lib, ...libraryFolders(header.libraries), ...job.readable];
    return { ...job, readable, env: { PATH: bin, LEAN_SYSROOT: this.toolchain.prefix, ...job.env } };
  }

  /** Starts one of our Lean programs in a sandbox of its own, with its role and the search path as arguments. */
  start(role: string, { program, header, limits, snapshot, axioms }: Assignment, access: Partial<Job> = {}): Session {
    const tables = [program.axiomTable, ...(axioms ? [axioms] : [])];
    const command = [program.path, role, tables.join("\n"), ...this.searchPath(header)];
    const readable = [program.folder, ...tables, ...(snapshot ? [snapshot.folder] : []), ...(access.readable ?? [])];
    const env = { GLIBC_TUNABLES: role === "checker" ? "" : allocatorSettings, ...access.env };
    return new Session(this.supervise(this.jobOn(header, { ...access, command, readable, env }), limits.memoryMB));
  }

  supervise(job: Job, memoryMB: number): Supervised {
    if (this.closing.signal.aborted) throw fault("stopped", "Judging was stopped.");
    const process = new Supervised(this.sandbox, job, memoryMB, explainLeanEnding);
    this.running.add(process);
    void process.ended.then(() => this.running.delete(process));
    return process;
  }

  close(): void {
    this.closing.abort();
    for (const process of this.running) process.stop();
    this.cache.close();
  }
}
