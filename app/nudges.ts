import * as z from "zod";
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

const forkSchema = z.object({ head: z.object({ repo: z.object({ pushed_at: z.iso.datetime() }) }) });

/** For the event that brought a head. Two of GitHub's clocks vouch that opening an empty pull request early gains nothing. */
export function nudgesOfPush(pull: unknown): Nudge[] {
  const pushed = forkSchema.safeParse(pull).data?.head.repo.pushed_at ?? "";
  const updated = pullSchema.safeParse(pull).data?.updated_at ?? "";
  return nudgesOfPull(pushed > updated ? { ...(pull as object), updated_at: pushed } : pull);
}

/** The name of a run only says where to look. The check there knows which run it waits for. */
export function nudgesOfRun(run: { id: number; run_attempt?: number; display_title?: string }): Nudge[] {
  const subject = subjectOfRun(run);
  return subject ? [{ ...subject, ended: { id: run.id, attempt: run.run_attempt ?? 1 } }] : [];
}
