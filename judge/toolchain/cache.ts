import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { cacheHome, stampOf } from "../shared/home.ts";
import { mebibyte } from "../shared/text.ts";
import { fault } from "../shared/verdict.ts";

/** A folder of trusted files, made whole in a staging folder and then moved into place. */
export interface Entry {
  folder: string;
  /** Differs between two makings of the same key. */
  id: string;
}

interface Manifest {
  id: string;
  stamps: Record<string, string>;
}

const manifestName = "entry.json";
const defaultCapMB = 8192;
const minute = 60 * 1000;
const day = 24 * 60 * minute;

function remove(path: string): void {
  fs.rmSync(path, { recursive: true, force: true });
}

function children(folder: string): string[] {
  try {
    return fs.readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

function modified(path: string): number {
  return fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Entries live at `<root>/<group>/<key>`. A sandbox sees only the groups that it needs, read-only. */
export class Cache {
  private readonly root: string;
  private readonly cap = (Number(process.env.PROOFGATE_CACHE_MB) || defaultCapMB) * mebibyte;
  private readonly stagingFolders = new Set<string>();
  private writtenBytes = 0;

  constructor(root = cacheHome()) {
    // A folder of our own, so that trimming can never touch other files that share the root.
    this.root = join(fs.realpathSync(this.makeFolder(root)), "entries");
  }

  private makeFolder(path: string): string {
    try {
      fs.mkdirSync(path, { recursive: true, mode: 0o700 });
      return path;
    } catch (error) {
      const remedy = "Set PROOFGATE_CACHE to a writable folder with free space.";
      throw fault("cache-unusable", `The cache cannot be written: ${(error as Error).message}. ${remedy}`);
    }
  }

  group(name: string): string {
    return this.makeFolder(join(this.root, name));
  }

  /** An entry with any file changed since it was made counts as absent. */
  find(group: string, key: string): Entry | undefined {
    const folder = join(this.root, group, key);
    try {
      const { id, stamps } = JSON.parse(fs.readFileSync(join(folder, manifestName), "utf8")) as Manifest;
      const files = Object.entries(stamps);
      if (files.length === 0 || files.some(([name, stamp]) => stampOf(join(folder, name)) !== stamp)) return undefined;
      if (modified(folder) < Date.now() - minute) fs.utimes(folder, new Date(), new Date(), () => {});
      return { folder, id };
    } catch {
      return undefined;
    }
  }

  /** A new folder on the cache's own file system. It is removed by `close` unless published. */
  staging(parent = join(this.root, "staging")): string {
    const folder = this.makeFolder(join(parent, randomUUID()));
    this.stagingFolders.add(folder);
    return folder;
  }

  discard(folder: string): void {
    remove(folder);
    this.stagingFolders.delete(folder);
  }

  /** Returns the entry now in place, which is another process's if that one was first. */
  publish(group: string, key: string, staged: string, id: string = randomUUID()): Entry {
    const names = fs.readdirSync(staged);
    const stamps = Object.fromEntries(names.map((name) => [name, stampOf(join(staged, name))]));
    fs.writeFileSync(join(staged, manifestName), JSON.stringify({ id, stamps } satisfies Manifest));
    this.writtenBytes += this.sizeOf(staged);
    const folder = join(this.group(group), key);
    for (let tries = 0; ; tries++) {
      try {
        fs.renameSync(staged, folder);
        this.stagingFolders.delete(staged);
        return { folder, id };
      } catch (error) {
        const theirs = this.find(group, key);
        if (theirs) {
          this.discard(staged);
          return theirs;
        }
        if (tries === 2) throw error;
        remove(folder);
      }
    }
  }

  async obtain(group: string, key: string, make: (staged: string) => Promise<void>): Promise<Entry> {
    const found = this.find(group, key);
    if (found) return found;
    const staged = this.staging();
    await make(staged);
    return this.publish(group, key, staged);
  }

  /** Makes an entry of one file in place of any other. It only saves time, so a failure is no fault. */
  replace(group: string, key: string, name: string, content: string | Buffer): void {
    let staged: string | undefined;
    try {
      staged = this.staging();
      fs.writeFileSync(join(staged, name), content);
      remove(join(this.root, group, key));
      this.publish(group, key, staged);
    } catch {
      if (staged) this.discard(staged);
    }
  }

  /** Runs `work` while no other process that shares this cache runs any under that name. */
  async exclusively<T>(name: string, work: () => Promise<T>): Promise<T> {
    // Bundled, a CommonJS package that is loaded on demand has only its default export.
    const { lock } = (await import("proper-lockfile")).default;
    const release = await lock(join(this.group("locks"), name), {
      realpath: false,
      retries: { retries: 100_000, factor: 1, minTimeout: 200 },
      // A holder that was suspended for long loses its turn, and the stamps show what happened meanwhile.
      onCompromised: () => {},
    });
    try {
      return await work();
    } finally {
      await release().catch(() => {});
    }
  }

  private sizeOf(folder: string): number {
    return children(folder).reduce((sum, file) => sum + (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
  }

  /** Drops the least recently used entries until the rest fit the cap. Programs go last. */
  trim(onlyIfGrown = false): void {
    if (this.writtenBytes <= (onlyIfGrown ? this.cap / 8 : 0)) return;
    this.writtenBytes = 0;
    const staging = join(this.root, "staging");
    const groups = children(this.root).filter((group) => group !== staging);
    const abandoned = [...children(staging), ...groups.filter((group) => children(group).length === 0)];
    for (const path of abandoned) if (modified(path) < Date.now() - day && !this.stagingFolders.has(path)) remove(path);

    const keepFirst = (folder: string): number => (dirname(folder) === join(this.root, "programs") ? 7 * day : 0);
    const entries = groups.flatMap(children).map((folder) => ({ folder, rank: modified(folder) + keepFirst(folder) }));
    let total = 0;
    for (const [index, { folder }] of entries.sort((a, b) => b.rank - a.rank).entries()) {
      total += this.sizeOf(folder);
      if (total > this.cap && index > 0) remove(folder);
    }
  }

  close(): void {
    for (const folder of this.stagingFolders) this.discard(folder);
    this.trim();
  }
}
