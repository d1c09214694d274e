import { readdirSync, readFileSync } from "node:fs";
import pLimit from "p-limit";
import { endless, hog, pair, TestServer } from "../../server/support.ts";
import { TestRepo } from "../../support/repo.ts";

const requests = Number(process.env.PROOFGATE_SOAK_REQUESTS ?? 50_000);
const clients = 40;
const keys = ["one", "two"];
const budgetMB = 2048;
/** So many requests hold one endless loop, one memory hog and one killed worker. */
const round = 2500;

/** An attempt and the status that it must get. Each statement is posed eight times. */
function attemptAt(index, seed) {
  if (index % round === 500) return [pair(": True", endless, { timeout: 0.5 }), "exhausted"];
  if (index % round === 1000) return [pair(": True", `${hog(20_000)}\n  trivial`), "exhausted"];
  const n = seed + (index >> 3);
  const statement = `(a : Nat) : a ≤ a + ${n}`;
  const wrong = [
    pair(statement, `exact Nat.le_add_left a ${index}`),
    pair(statement, "sorry"),
    { ...pair(statement, ""), solution: pair("(a : Nat) : a ≤ a", "exact Nat.le_refl _").solution },
  ];
  if (index % 4 === 3) return [wrong[index % 3], "rejected"];
  return [pair(statement, index % 32 === 0 ? "omega" : `exact Nat.le_add_right a ${n} -- ${index}`), "accepted"];
}

/** Kills one of the server's own sandboxes. */
function killWorker({ child: { pid } }, choice) {
  const childrenOf = (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [];
  const workers = readdirSync(`/proc/${pid}/task`).flatMap(childrenOf);
  if (workers.length > 0) process.kill(Number(workers[choice % workers.length]), "SIGKILL");
  return Math.min(1, workers.length);
}

/** The server's own, and that of the Lean processes, in MB. */
async function memoryOf(server) {
  const own = /^RssAnon:\s*(\d+)/m.exec(readFileSync(`/proc/${server.child.pid}/status`, "utf8"))[1] / 1024;
  return { own, lean: (await server.metric("proofgate_lean_memory_bytes")) / 2 ** 20 };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export default async ({ seed, report }) => {
  const repo = new TestRepo([], { policy: { limits: { memoryMB: 512 } } });
  const args = ["--workers", "2", "--memory", `${budgetMB}`];
  const server = await TestServer.start(repo.path, args, { PROOFGATE_API_KEYS: keys.join() });
  const [samples, seen] = [[], { accepted: 0, rejected: 0, exhausted: 0, killed: 0 }];
  const started = performance.now();
  try {
    await pLimit(clients).map(Array(requests).keys(), async (index) => {
      if (index % round === 2000) seen.killed += killWorker(server, seed + Math.floor(index / round));
      if (index % 100 === 0) samples.push(await memoryOf(server));
      const [attempt, expected] = attemptAt(index, seed);
      const verdict = await server.verify({ ...attempt, id: `${index}` }, { key: keys[(index >> 3) % keys.length] });
      if (verdict.problem !== `${index}` || verdict.status !== expected)
        throw new Error(`Request ${index} is not ${expected}: ${JSON.stringify(verdict)}`);
      seen[expected]++;
    });
    const seconds = (performance.now() - started) / 1000;
    const counted = await server.metric("proofgate_attempts_total");
    if (counted !== requests) throw new Error(`The server judged ${counted} attempts.`);
    const counts = Object.entries(seen).map(([what, count]) => `${count} ${what}`);
    report(
      `${requests} requests from ${clients} clients`,
      `each got its right answer once, in ${seconds.toFixed(0)} s (${counts.join(", ")})`,
    );
    const fifths = [0, 1, 2, 3, 4].map((fifth) =>
      samples.slice((fifth * samples.length) / 5, ((fifth + 1) * samples.length) / 5),
    );
    for (const [part, name] of [
      ["own", "the server"],
      ["lean", `its Lean processes, within ${budgetMB} MB`],
    ]) {
      const medians = fifths.map((fifth) => median(fifth.map((sample) => sample[part])).toFixed(0));
      const peak = Math.max(...samples.map((sample) => sample[part])).toFixed(0);
      report(`Private memory of ${name}`, `${medians.join(", ")} MB as the median of each fifth; ${peak} MB at most`);
    }
  } finally {
    server.child.kill("SIGKILL");
  }
};
