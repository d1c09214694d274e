# Goes with proofgate.yml: judges a pull request again when its approvals have changed.
# It polls, because the review events would run the fork's copy of a workflow.
name: proofgate reviews

on:
  schedule:
    - cron: "7,22,37,52 * * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: proofgate-reviews

jobs:
  reviews:
    name: reviews
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      actions: write # re-runs the judge
      checks: read # which approvals it last saw
      contents: read
      pull-requests: read # reviews
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: ./
        with:
          mode: reviews
