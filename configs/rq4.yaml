# RQ4: specifications that catch real Java bugs. The NL2Postcond runs need Defects4J, or -T source=local.
version: 1
profile: full
benchmarks: [defects4j]
solvers: [ts, nl2_base, nl2_simple]
