import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { constants, totalmem } from "node:os";
import type { Writable } from "node:stream";
import { mebibyte } from "../shared/text.ts";
import { type FindingCode, fault, Refusal } from "../shared/verdict.ts";
import type { Allowance } from "./allowance.ts";
import { Meter, maxProcesses, type Reading } from "./meter.ts";
import { type Job, maxTasks, type Sandbox, sandboxRemedy } from "./sandbox.ts";

const maxOutputBytes = 16 * mebibyte;
const keptOutput = 4000;

/** The process ended by itself. `code` is 128 plus the signal, if one ended it. */
export class Exited extends Error {
  readonly code: number;
  readonly output: string;

  constructor(code: number, output: string) {
    super(`A process ended with code ${code}. ${output}`.trim());
    this.code = code;
    this.output = output;
  }

  /** It aborted, or touched memory that it should not. */
  get crashed(): boolean {
    return [134, 139].includes(this.code);
  }
}

export function exhausted(code: FindingCode, message: string): Refusal {
  return new Refusal("exhausted", [{ code, message }]);
}

export function outOfMemory(memoryMB: number): Refusal {
  return exhausted("memory-limit", `The work needed more than ${memoryMB} MB of memory.`);
}

/** Lets the caller, who knows the program, read a cause in the way that it failed. */
type Explain = (exit: Exited, memoryMB: number) => Error;

export function fitToMachine(memoryMB: number): number {
  const available = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return Math.min(memoryMB, Math.floor((0.8 * available) / mebibyte));
}

/** One sandboxed job under limits of time, memory, output and processes. */
export class Supervised {
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves, with the cause, once the job is over. */
  readonly ended: Promise<Error>;
  private cause: Error | undefined;
  private announce: (cause: Error) => void = () => {};
  private readonly memoryMB: number;
  private readonly meter: Meter;
  private outputBytes = 0;
  private recentOutput = "";
  private sandboxWorked = false;

  constructor(sandbox: Sandbox, job: Job, memoryMB: number, explain: Explain = (exit) => exit) {
    this.memoryMB = fitToMachine(memoryMB);
    const { command, env, cwd, cgroup, filter } = sandbox(job, this.memoryMB);
    this.ended = new Promise((resolve) => {
      this.announce = resolve;
    });
    this.child = spawn(command[0] as string, command.slice(1), { env, cwd, stdio: Array(filter ? 4 : 3).fill("pipe") });
    this.meter = new Meter(this.child.pid ?? 0);
    const filterPipe = this.child.stdio[3] as Writable | undefined;
    filterPipe?.on("error", () => {}).write(filter, () => filterPipe.destroy());
    this.child.on("error", (error) => this.stop(error));
    // A write to a dead process fails, and its exit says why.
    this.child.stdin.on("error", () => {});
    this.child.stderr.on("data", (chunk: Buffer) => this.noteOutput(chunk));
    this.child.on("close", (code, signal) => {
      this.stop(this.explainExit(code ?? 128 + constants.signals[signal ?? "SIGKILL"], cgroup, explain));
    });
  }

  get alive(): boolean {
    return this.cause === undefined;
  }

  private explainExit(code: number, cgroup: boolean, explain: Explain): Error {
    const output = this.recentOutput.trim();
    if (!this.sandboxWorked && /^bwrap: /m.test(output)) {
      return fault("sandbox-unavailable", `The sandbox did not start (${output}). ${sandboxRemedy}`);
    }
    if (cgroup && code === 128 + constants.signals.SIGKILL) return outOfMemory(this.memoryMB);
    const exit = new Exited(code, output);
    return code === 0 ? exit : explain(exit, this.memoryMB);
  }

  usage(): Reading {
    return this.meter.read();
  }

  private checkUsage({ processes, tasks, privateBytes }: Reading): void {
    if (privateBytes > this.memoryMB * mebibyte) this.stop(outOfMemory(this.memoryMB));
    if (processes > maxProcesses || tasks > maxTasks) {
      this.stop(exhausted("process-limit", `More than ${maxProcesses} processes or ${maxTasks} threads were started.`));
    }
  }

  /** Counts output that is not part of a reply. */
  noteOutput(chunk: Buffer): void {
    this.outputBytes += chunk.length;
    this.recentOutput = (this.recentOutput + chunk.subarray(-keptOutput).toString()).slice(-keptOutput);
    if (this.outputBytes > maxOutputBytes) {
      this.stop(exhausted("output-limit", `More than ${maxOutputBytes / mebibyte} MiB were printed.`));
    }
  }

  /** From here on, a complaint that looks like bubblewrap's is the job's own. */
  noteStarted(): void {
    this.sandboxWorked = true;
  }

  /** Runs `work` with a fresh limit on output, and charges what the job uses meanwhile to `allowance`. */
  async within<T>(allowance: Allowance, work: () => Promise<T>): Promise<T> {
    if (this.alive) [this.outputBytes, this.recentOutput] = [0, ""];
    const release = allowance.charge({
      meter: this.meter,
      inspect: (reading) => this.checkUsage(reading),
      stop: (cause) => this.stop(cause),
    });
    try {
      return await work();
    } finally {
      release();
    }
  }

  /** Killing bubblewrap ends its PID namespace, and so everything that the job started. */
  stop(cause: Error = fault("stopped", "Judging was stopped.")): void {
    if (this.cause) return;
    this.cause = cause;
    this.child.kill("SIGKILL");
    this.child.unref();
    for (const stream of [this.child.stdin, this.child.stdout, this.child.stderr]) stream.destroy();
    this.announce(cause);
  }
}

/** Waits for a job to end, and returns the tail of its output. Throws unless it exits with 0. */
export async function runToEnd(running: Supervised, allowance: Allowance): Promise<string> {
  running.child.stdin.end();
  running.child.stdout.on("data", (chunk: Buffer) => running.noteOutput(chunk));
  const cause = await running.within(allowance, () => running.ended);
  if (cause instanceof Exited && cause.code === 0) return cause.output;
  throw cause;
}
