import { accessSync, constants, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder that holds `judge/`, whether we run from source, from `dist` or from the Action's bundle. */
export function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "judge", "verify", "Judge.lean")) && folder !== dirname(folder))
    folder = dirname(folder);
  return folder;
}

export function cacheHome(): string {
  return process.env.PROOFGATE_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "proofgate");
}

/** Where our own set-up puts Lean and bubblewrap, one environment a folder. */
export function toolsHome(): string {
  return join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "proofgate");
}

export function executable(name: string): string {
  return process.platform === "win32" ? `${name}.exe` : name;
}

/** Every program of that name on `PATH`, then in `elsewhere` and our own set-up. Links are left as they are. */
export function findCommands(name: string, elsewhere: string[] = []): string[] {
  const own = existsSync(toolsHome()) ? readdirSync(toolsHome()).map((entry) => join(toolsHome(), entry, "bin")) : [];
  return [...(process.env.PATH ?? "").split(delimiter), ...elsewhere, ...own].flatMap((folder) => {
    try {
      const path = resolve(folder, executable(name));
      if (!folder || !statSync(path, { throwIfNoEntry: false })?.isFile()) return [];
      accessSync(path, constants.X_OK);
      return [path];
    } catch {
      return [];
    }
  });
}

/** The same with links resolved, as a sandbox needs them. */
export function findPrograms(name: string): string[] {
  return findCommands(name).map((path) => realpathSync(path));
}

/** Changes whenever the file is written or replaced, without our reading it. */
export function stampOf(path: string): string {
  const stat = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stat ? `${stat.size}:${stat.ino}:${stat.mtimeNs}:${stat.ctimeNs}` : "missing";
}

export function readIfPresent(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}
