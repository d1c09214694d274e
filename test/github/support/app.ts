import { createServer } from "node:net";
import { Octokit } from "@octokit/rest";
import { startApp } from "../../../app/server.ts";
import { judgePull } from "../../../lib/pulls/judge-pull.ts";
import { HostedRepository } from "./repository.ts";
import { appId, privateKey, TestGitHub, webhookSecret } from "./server.ts";

export function freePort() {
  return new Promise((done) => {
    const server = createServer().listen(0, "127.0.0.1", () => {
      const { port } = server.address();
      server.close(() => done(port));
    });
  });
}

/** Real Probot on the test server, where a second lasts 10 ms. Only the server then holds writes to its rate limit. */
export async function hostWithApp(origin) {
  const secondMs = 10;
  const github = await TestGitHub.start({ secondMs });
  const repo = new HostedRepository(github, "prizes/problems", origin);
  const unpaced = { key: () => ({ schedule: (_options, work) => work() }) };
  let app;
  const start = async () => {
    const PORT = await freePort();
    const settings = { APP_ID: appId, privateKey, WEBHOOK_SECRET: webhookSecret, PROOFGATE_REPOSITORY: repo.name };
    const place = { GITHUB_API_URL: `${github.url}/api`, HOST: "127.0.0.1", PORT, LOG_LEVEL: "fatal" };
    app = await startApp({ ...settings, ...place }, { secondMs, throttle: { write: unpaced } });
    github.webhookUrl = `http://127.0.0.1:${PORT}/api/github/webhooks`;
  };
  await start();
  /** Waits for a delivery, and for all that the App does about it. */
  const settle = (delivery) => Promise.resolve(delivery).then(() => app.desk.idle());
  return {
    github,
    repo,
    settle,
    async open(change, login = undefined, body = undefined) {
      const pull = repo.open(origin.branch(change), login, body);
      await settle(repo.announce(pull));
      return pull;
    },
    finish: async (run = repo.runs.at(-1), options = {}) =>
      settle(repo.endRun(run, await judgeRun(repo, run), options)),
    sweep: () => app.sweeper.sweep(),
    restart: () => app.server.stop().then(start),
    close: () => app.server.stop().then(() => github.close()),
  };
}

export function clientOf(github, auth = github.appToken()) {
  return new Octokit({ auth, baseUrl: `${github.url}/api`, log: { debug() {}, info() {}, warn() {}, error() {} } });
}

export const factsOf = (run) => JSON.parse(run.payload.inputs.facts);

/** Judges a dispatched run on real Lean, in this process, and leaves the artifact. Returns how the run would end. */
export async function judgeRun(repo, run) {
  const { approvers, ...told } = factsOf(run);
  const { pull, head } = run.payload.inputs;
  const origin = { ...told, pull: { repository: repo.name, number: Number(pull) } };
  const result = await judgePull({ repo: repo.origin.path, base: "main", head, origin, approvers });
  run.result = JSON.stringify({ ...result, repository: repo.name, pull: Number(pull), approvers });
  return result.verdicts.every(({ status }) => status === "accepted") ? "success" : "failure";
}
