# Rebuilds the scoreboard after each new ledger entry and each merge. Belongs in the problem repository, in both modes.
name: proofgate site

on:
  push:
    branches: ["**"]
  repository_dispatch:
    types: [proofgate-ledger]
  workflow_dispatch:

permissions: {}

jobs:
  site:
    name: site
    if: github.ref_name == github.event.repository.default_branch
    # One job at a time reads the newest problems and ledger, then deploys, so an older site never replaces a newer.
    # The group is on the job, so that a push to another branch cannot displace a waiting build.
    concurrency:
      group: proofgate-site
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      id-token: write # proves to Pages where the deployment comes from
      pages: write # deploys
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          ref: ${{ github.ref }} # the branch as it is now, not as it was at the event
          fetch-depth: 0
          persist-credentials: false
      - uses: ./
        with:
          mode: publish
          site: ${{ runner.temp }}/site
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          name: site-${{ github.run_attempt }}
          path: ${{ runner.temp }}/site
      - id: deploy
        uses: actions/deploy-pages@368f82528645a54fb793d4d04e342629a3f51346 # v5.0.1
        with:
          artifact_name: site-${{ github.run_attempt }}
