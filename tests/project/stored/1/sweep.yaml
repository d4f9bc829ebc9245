version: 1
benchmarks:
  lists: {task: custom, options: {dataset: dataset.yaml, threshold: 60}}
solvers:
  narrow: {solver: ts, options: {n: 1}}
models: [replay/recording.yaml]
epochs: 1
limits: {tokens: 100000}
