"""Running code that a model or a dataset supplied: no network, none of the user's files, and caps on what it uses.

docs/confinement.md describes the guards.
"""

from expecto_tasks.core.confine.assertions import (
    UNREACHED,
    AssertionReport,
    PackedPairs,
    PairOutcome,
    check_assertion,
    pack_pairs,
)
from expecto_tasks.core.confine.availability import (
    Confinement,
    ConfinementError,
    probe_confinement,
    require_confinement,
)
from expecto_tasks.core.confine.functions import CallOutcome, call_function, call_function_blocking
from expecto_tasks.core.confine.limits import Limits
from expecto_tasks.core.confine.programs import ProcessOutcome, run_confined

__all__ = [
    "UNREACHED",
    "AssertionReport",
    "CallOutcome",
    "Confinement",
    "ConfinementError",
    "Limits",
    "PackedPairs",
    "PairOutcome",
    "ProcessOutcome",
    "call_function",
    "call_function_blocking",
    "check_assertion",
    "pack_pairs",
    "probe_confinement",
    "require_confinement",
    "run_confined",
]
