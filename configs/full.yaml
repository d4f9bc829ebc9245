# The whole paper: the artifact's 15 runs, and Expecto⁻ and Vanilla on both Python benchmarks.
version: 1
include: [rq1, rq2, rq3, rq4]
