# The configurations of RQ1 to RQ3 on three small problems, with recorded replies. Run it from this folder.
version: 1
profile: example
benchmarks:
  lists: {task: custom, options: {dataset: ../../data/examples/lists.yaml}}
solvers:
  mono:
  topdown:
  vanilla: {solver: ts, options: {validation: types}}
  without_tc:
  ts:
  expecto_minus: {solver: mono, options: {validation: logic}}
  nl2_base:
  nl2_simple:
models: [replay/replies.yaml]
