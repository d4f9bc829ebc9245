# RQ2: what top-down synthesis and tree search each add.
version: 1
profile: full
benchmarks: [apps, humaneval_plus]
solvers: [mono, topdown, ts]
