import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

// This runs on a fresh clone, so it imports no package.

/** @param {string} path */
const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {});

const { dependencies, devDependencies } = readJson("package.json");
const { packages: locked } = readJson("package-lock.json");
const isCurrent = Object.keys({ ...dependencies, ...devDependencies })
  .map((name) => `node_modules/${name}`)
  .every((folder) => readJson(`${folder}/package.json`).version === locked[folder]?.version);

if (!isCurrent) {
  // The flags undo what an outer `npm install --global` or `--omit=dev` leaves in the environment.
  const command = "npm ci --ignore-scripts --no-audit --no-fund --include=dev --global=false --prefix=.";
  process.exitCode = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] }).status ?? 1;
}
