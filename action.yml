name: proofgate
description: Judges Lean 4 proofs submitted as pull requests, records receipts and builds the scoreboard.
branding:
  icon: check-square
  color: green

inputs:
  mode:
    description: >-
      `judge` runs Lean on one pull request. `publish` records a result, builds the scoreboard, or both.
      `reviews` judges pull requests again when their approvals have changed.
    required: true
  token:
    description: Read-only for `judge`. Recording a result needs write access to the contents.
    default: ${{ github.token }}
  repository:
    description: The problem repository, as owner/name. Its default branch must be checked out, with all history.
    default: ${{ github.repository }}
  result:
    description: The file that `judge` writes and `publish` records.
  site:
    description: The folder into which `publish` builds the scoreboard.

outputs:
  status:
    description: "`nothing`, or the gravest verdict: `accepted`, `needs-review`, `exhausted`, `rejected`, `invalid` or `error`."
  kind:
    description: "`nothing`, `submission`, `maintenance`, `seal` or `run`. Empty if the pull request could not be read."
  verdicts:
    description: A JSON array with the problem, status, stage and axioms of each verdict. The findings are in the result file.

runs:
  using: node24
  main: action/dist/main.mjs
