"""Sweeps: benchmarks by solvers by models, from a YAML file to folders of Inspect logs."""
