name: CI

on:
  push:
    branches: [main]
  # Where a judging runner is attached, the Actions policy blocks this event: see docs/runners.md.
  pull_request:
    # Proofs are for the judge alone.
    paths-ignore: ["problems/*/Proof.lean", "problems/*/Disproof.lean", "problems/*/answer.json", "seals/**", "runs/**"]

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    name: Node ${{ matrix.node }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    strategy:
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: ${{ matrix.node }}
      - name: Allow user namespaces on this throwaway machine
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: PATH="$PATH:$CONDA/bin" bash .ci/run
