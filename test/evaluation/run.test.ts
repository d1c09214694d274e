import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { cliPath, problemOf, scratchFolder, TestRepo } from "../support/repo.ts";
import { modelServer } from "./model-server.ts";
import { contentOf, fence, outcomes, readJson } from "./replies.ts";

const key = "dummy-key-0123456789";
const env = { OPENAI_API_KEY: key, ANTHROPIC_API_KEY: key, ANTHROPIC_AUTH_TOKEN: "dummy-other-token" };
const repo = new TestRepo([problemOf("a", "theorem a : 1 < 2"), problemOf("b", "theorem b : 2 < 1")]);
const proof = { text: fence("decide") };

async function setUp(answer, provider = "openai") {
  const [server, out] = [await modelServer(answer), scratchFolder()];
  onTestFinished(server.close);
  const args = ["eval", "run", "--provider", provider, "--base-url", server.url, "--model", "model-a", "--out", out];
  return { server, out, args, run: (...more) => repo.run([...args, ...more], { env }) };
}

describe.each(["openai", "anthropic"])("%s", (provider) => {
  test("k samples are asked for, retried, counted and judged, and the key is kept nowhere", async () => {
    const faults = [{ status: 429 }, { status: 500 }, { ...proof, broken: true }];
    const answer = async (_, number) => {
      await sleep(30);
      return faults[number - 1] ?? { text: `Your key is ${key}.\n${proof.text}` };
    };
    const { server, out, run } = await setUp(answer, provider);
    const { code, lines, stdout, stderr } = await run("-k", "3", "--concurrency", "2", "--max-tokens", "99");
    expect([code, outcomes(lines).sort()]).toEqual([
      0,
      [...Array(3).fill("accepted"), ...Array(3).fill("rejected lean-error")],
    ]);
    expect([server.requests.length, server.mostOpen]).toEqual([9, 2]);
    const [{ headers, body }] = server.requests;
    expect([headers.authorization, body.model, body.max_tokens]).toEqual([`Bearer ${key}`, "model-a", 99]);
    const transcript = readJson(join(out, lines[0].transcript));
    expect(server.requests.map(({ body }) => body.messages)).toContainEqual([
      { role: "user", content: transcript.prompt },
    ]);
    expect(transcript.response).toBe(`Your key is [key].\n${proof.text}`);
    expect(readJson(join(out, "run.json")).usage).toEqual({ input: 60, output: 30 });
    expect(stderr).toContain("6 of 6 new replies");
    expect(contentOf(out) + stdout + stderr).not.toContain(key);
  });

  test("a refused key ends the run at once, without being shown", async () => {
    const { server, run } = await setUp(
      () => ({ status: 401, body: { error: { message: `Bad key ${key}` } } }),
      provider,
    );
    const { code, stdout } = await run("-k", "50", "--concurrency", "1");
    expect([code, server.requests.length]).toEqual([3, 1]);
    expect(stdout).toContain("Bad key [key]");
  });

  test("a redirect is not followed", async () => {
    const other = await setUp(() => proof);
    const headers = { location: `${other.server.url}/v1/messages` };
    const { run } = await setUp(() => ({ status: 307, headers }), provider);
    expect([(await run("a", "--retries", "0", "--no-judge")).code, other.server.requests]).toEqual([3, []]);
  });
});

test("a lost sample is not scored, and is the only one asked for again", async () => {
  const { server, out, run } = await setUp((_, number) => (number === 2 ? { status: 503 } : proof));
  const first = await run("a", "-k", "3", "--retries", "0");
  expect([first.code, outcomes(first.lines)]).toEqual([3, ["accepted", "accepted", "error provider-fault"]]);
  expect(readJson(join(out, "run.json")).totals).toMatchObject({ unscored: 1, scores: [{ k: 1, estimate: 1 }] });
  const second = await run("a", "-k", "3");
  expect([second.code, second.lines.length, server.requests.length]).toEqual([0, 3, 4]);
  expect(readdirSync(join(out, "transcripts"))).toHaveLength(3);
});

test("a killed run goes on without paying twice, and never mixes settings", async () => {
  let child;
  const answer = (_, number) => (number === 4 ? new Promise(() => child.kill("SIGKILL")) : proof);
  const { server, out, args, run } = await setUp(answer);
  const more = ["-k", "3", "--concurrency", "1", "--no-judge"];
  child = spawn(process.execPath, [cliPath, ...args, ...more, "--repo", repo.path], {
    env: { ...process.env, ...env },
  });
  await once(child, "close");
  appendFileSync(join(out, "responses.jsonl"), '{"id":"b","prom');
  expect([(await run(...more)).code, server.requests.length]).toEqual([0, 7]);
  const kept = contentOf(out);
  expect(kept.match(/^\{"id":"[ab]".*\}$/gm)).toHaveLength(6);
  expect(outcomes((await run(...more, "--temperature", "1")).lines)).toEqual(["invalid other-run"]);
  expect([(await run(...more)).code, server.requests.length, contentOf(out)]).toEqual([0, 7, kept]);
});

test("a reply in one piece, or cut off at the token limit, is judged as it is", async () => {
  const whole = { status: 200, body: { choices: [{ message: { content: "decide" }, finish_reason: "stop" }] } };
  const { server, run } = await setUp((_, number) => (number === 1 ? whole : { text: "<think>So", finish: "length" }));
  const { code, lines } = await run("a", "-k", "2", "--concurrency", "1");
  expect([code, outcomes(lines), server.requests.length]).toEqual([0, ["accepted", "rejected nothing-in-reply"], 2]);
});

test("a silent server runs into the time limit, and bad options cost nothing", async () => {
  const { server, run } = await setUp(() => new Promise(() => {}));
  for (const bad of [["--cutoff", "01/02/2025"], ["missing"], ["--key-env", "NOT_SET"]])
    expect((await run(...bad)).code).toBe(2);
  expect(server.requests).toEqual([]);
  const { code, lines } = await run("a", "--timeout", "1", "--no-judge");
  expect([code, lines[0].findings[0].message]).toEqual([3, "The provider gave no reply: it took over 1 s"]);
});

test("of two runs on one folder only one asks, and the next goes on from it", async () => {
  let release;
  const held = new Promise((resolve) => (release = () => resolve(proof)));
  const { server, out, run } = await setUp(() => held);
  const runs = [1, 2].map(() => run("--no-judge"));
  expect(outcomes((await Promise.race(runs)).lines)).toEqual(["invalid run-in-progress"]);
  release();
  expect((await Promise.all(runs)).map(({ code }) => code).sort()).toEqual([0, 2]);

  const remote = join(out, ".lock-1-another-machine");
  writeFileSync(remote, "");
  expect(outcomes((await run("--no-judge")).lines)).toEqual(["invalid run-in-progress"]);
  utimesSync(remote, 0, 0);
  expect([(await run("--no-judge")).code, server.requests.length]).toEqual([0, 2]);
  expect(readdirSync(out).sort()).toEqual(["responses.jsonl", "transcripts"]);
});
