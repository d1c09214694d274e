import type { RestEndpointMethodTypes } from "@octokit/rest";
import { ledgerBranch } from "../ledger/ledger.ts";
import { checkName } from "./checks.ts";

type Ruleset = Pick<
  RestEndpointMethodTypes["repos"]["createRepoRuleset"]["parameters"],
  "name" | "target" | "enforcement" | "conditions" | "rules"
>;

export const rulesetPaths = { main: ".github/rulesets/default-branch.json", ledger: ".github/rulesets/ledger.json" };

/** The id of GitHub Actions' own App on github.com. */
const actionsAppId = 15368;

export function requiredChecks(app: boolean): string[] {
  return app ? [checkName] : ["judge", "publish"];
}

function ruleset(name: string, branch: string, rules: NonNullable<Ruleset["rules"]>): string {
  const value: Ruleset = {
    name,
    target: "branch",
    enforcement: "active",
    conditions: { ref_name: { include: [branch], exclude: [] } },
    rules: [{ type: "deletion" }, { type: "non_fast_forward" }, ...rules],
  };
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Files to import under Settings → Rules → Rulesets, by path. The App has no id until it is registered. */
export function rulesetFiles(app: boolean): Record<string, string> {
  const checks = requiredChecks(app).map((context) => ({ context, integration_id: app ? undefined : actionsAppId }));
  return {
    [rulesetPaths.main]: ruleset("proofgate: default branch", "~DEFAULT_BRANCH", [
      {
        type: "pull_request",
        parameters: {
          // A rebase would put each of a contributor's commits on the trusted line, though only the last was read.
          allowed_merge_methods: ["merge", "squash"],
          require_code_owner_review: true,
          // Otherwise an approved typo fix could go on to change a workflow.
          dismiss_stale_reviews_on_push: true,
          // A proof has no code owner, and needs no review.
          required_approving_review_count: 0,
          require_last_push_approval: false,
          required_review_thread_resolution: false,
        },
      },
      {
        type: "required_status_checks",
        parameters: { required_status_checks: checks, strict_required_status_checks_policy: false },
      },
    ]),
    [rulesetPaths.ledger]: ruleset("proofgate: ledger", `refs/heads/${ledgerBranch}`, []),
  };
}
