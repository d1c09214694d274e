self-hosted-runner:
  labels: [proofgate]
