# DeepSynth's test split: the agent, and beside it the search that uses no model.
version: 1
benchmarks: [deepsynth]
solvers: [induce, enumerate]
