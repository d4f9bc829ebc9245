"""Inspect's entry point: importing a module here registers its tasks, solvers, scorers or model provider.

Inspect loads this in every run, also those that have nothing to do with us, so these modules import z3, datasets and
the plotting libraries only where they use them.
"""

import expecto_tasks.apps.task
import expecto_tasks.custom.task
import expecto_tasks.deepsynth.task
import expecto_tasks.defects4j.task
import expecto_tasks.humaneval_plus.task
import expecto_tasks.scorers.scorer
import expecto_tasks.solvers.enumeration
import expecto_tasks.solvers.nl2
import expecto_tasks.solvers.replay
import expecto_tasks.solvers.strategies  # noqa: F401
