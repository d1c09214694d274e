import { isSameRepository } from "../lib/github/api.ts";
import { pullSchema, subjectOfRun } from "../lib/github/request.ts";
import type { Deployment, Nudge } from "./reconcile.ts";

/** The actions of a `pull_request` event that can bring a new head. */
export const pushActions = ["opened", "reopened", "synchronize"] as const;

/** Anyone can install a public App on a repository of their own. Such events are not ours to act on. */
export function isAboutProblems({ problems }: Deployment, payload: { repository?: { full_name: string } }): boolean {
  return isSameRepository(payload.repository?.full_name, problems.name);
}

export function nudgesOfPull(pull: unknown): Nudge[] {
  const seen = pullSchema.safeParse(pull).data;
  return seen ? [{ pull: seen.number, head: seen.head.sha, seen }] : [];
}

/** The name of a run only says where to look. The check there knows which run it waits for. */
export function nudgesOfRun(run: { id: number; run_attempt?: number; display_title?: string }): Nudge[] {
  const subject = subjectOfRun(run);
  return subject ? [{ ...subject, ended: { id: run.id, attempt: run.run_attempt ?? 1 } }] : [];
}
