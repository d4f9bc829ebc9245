# RQ1: Expecto against Expecto⁻ and the two NL2Postcond prompts.
version: 1
profile: full
benchmarks: [apps, humaneval_plus]
solvers:
  ts:
  expecto_minus: {solver: mono, options: {validation: logic}}
  nl2_base:
  nl2_simple:
