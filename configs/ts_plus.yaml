# Our ts_plus beside the paper's ts, whose runs it shares with RQ1 to RQ3.
version: 1
profile: full
benchmarks: [apps, humaneval_plus]
solvers: [ts, ts_plus]
