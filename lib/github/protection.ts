import * as z from "zod";
import { httpStatus, ifMissing, type Remote } from "./api.ts";

/** What holds for a branch, whether a ruleset or a classic protection rule says so. */
export interface Protection {
  pullRequests: boolean;
  codeOwners: boolean;
  dismissesStale: boolean;
  noRebase: boolean;
  noForcePush: boolean;
  noDeletion: boolean;
  /** `anySource` lets anyone who can write post that check. */
  checks: { name: string; anySource: boolean }[];
}

export async function protectionOf({ api, at }: Remote, branch: string): Promise<Protection> {
  const [rules, reply] = await Promise.all([
    api.paginate(api.rest.repos.getBranchRules, { ...at, branch, per_page: 100 }),
    // Only an administrator may read classic rules. To others they look absent, which errs on the safe side.
    api.rest.repos
      .getBranchProtection({ ...at, branch })
      .catch((error) => (httpStatus(error) === 403 ? undefined : ifMissing(error))),
  ]);
  const classic = reply?.data;
  const reviews = classic?.required_pull_request_reviews;
  const pulls = rules.flatMap((rule) => (rule.type === "pull_request" ? [rule.parameters] : []));
  const checks = rules.flatMap((rule) =>
    rule.type === "required_status_checks" ? (rule.parameters?.required_status_checks ?? []) : [],
  );
  const has = (wanted: string): boolean => rules.some(({ type }) => type === wanted);
  return {
    pullRequests: pulls.length > 0 || reviews !== undefined,
    codeOwners: pulls.some((one) => one?.require_code_owner_review) || reviews?.require_code_owner_reviews === true,
    dismissesStale: pulls.some((one) => one?.dismiss_stale_reviews_on_push) || reviews?.dismiss_stale_reviews === true,
    noRebase: pulls.some((one) => one?.allowed_merge_methods?.includes("rebase") === false),
    noForcePush: has("non_fast_forward") || classic?.allow_force_pushes?.enabled === false,
    noDeletion: has("deletion") || classic?.allow_deletions?.enabled === false,
    checks: [
      ...checks.map(({ context, integration_id }) => ({ context, app_id: integration_id })),
      ...(classic?.required_status_checks?.checks ?? []),
    ].map(({ context, app_id }) => ({ name: context, anySource: (app_id ?? -1) < 0 })),
  };
}

/** One active rule of an Actions policy that lists the events which may start workflows. */
export interface EventRule {
  allowed: string[];
  /** A fork can give its workflow any name, so only such a rule keeps it out. */
  coversAll: boolean;
}

// Octokit has no types for Actions policies yet. These follow GitHub's OpenAPI description.
const policiesSchema = z.object({ policies: z.array(z.object({ id: z.int(), enforcement: z.string() })) });
const patterns = z.array(z.string());
const policySchema = z.object({
  conditions: z.object({ workflow_path: z.object({ include: patterns, exclude: patterns }).optional() }).nullish(),
  rules: z.array(z.object({ parameters: z.object({ allowed_events: patterns.optional() }).optional() })).default([]),
});

/** Those of the organisation and the enterprise too. An event must pass them all. */
export async function eventRulesOf({ api, at }: Remote): Promise<EventRule[]> {
  const listed = await api.request("GET /repos/{owner}/{repo}/actions/policies", { ...at, per_page: 100 });
  const active = policiesSchema.parse(listed.data).policies.filter(({ enforcement }) => enforcement === "active");
  const found = active.map(async ({ id }) => {
    const reply = await api.request("GET /repos/{owner}/{repo}/actions/policies/{policy_id}", { ...at, policy_id: id });
    const { conditions, rules } = policySchema.parse(reply.data);
    const { include = [], exclude = [] } = conditions?.workflow_path ?? {};
    const coversAll = exclude.length === 0 && include.every((pattern) => pattern === "~ALL");
    return rules.flatMap(({ parameters }) =>
      parameters?.allowed_events ? [{ allowed: parameters.allowed_events, coversAll }] : [],
    );
  });
  return (await Promise.all(found)).flat();
}
