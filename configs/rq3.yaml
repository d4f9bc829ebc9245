# RQ3: what validation adds, from syntax and types alone (Vanilla), through logical consistency, to test cases.
version: 1
profile: full
benchmarks: [apps, humaneval_plus]
solvers:
  vanilla: {solver: ts, options: {validation: types}}
  without_tc:
  ts:
