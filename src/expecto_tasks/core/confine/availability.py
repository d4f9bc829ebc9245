"""Which guards there are, and whether they are enough to run code that we did not write."""

import functools
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from expecto_tasks.core.confine.launch import PROGRAM_MODULES, Launch, run_child
from expecto_tasks.errors import ExpectoError

if TYPE_CHECKING:
    from inspect_ai.util import SandboxEnvironment

OPT_IN = "EXPECTO_ALLOW_UNCONFINED"
_KERNEL_GUARDS = ("Landlock", "seccomp")


class ConfinementError(ExpectoError):
    """Foreign code cannot be run safely here, or the means of running it failed."""


@dataclass(frozen=True)
class Confinement:
    guards: tuple[str, ...]
    missing: Mapping[str, str] = field(default_factory=dict)
    """The reason for each guard that is absent."""

    @property
    def sufficient(self) -> bool:
        return not self.missing

    @property
    def remedy(self) -> str:
        if self.sufficient:
            return ""
        if os.name != "posix":
            return "Run it under WSL 2."
        return (
            "Use Linux 5.13 or later with Landlock enabled and libseccomp2 installed, "
            f"or set {OPT_IN}=1 to run the code with your own rights."
        )

    def __str__(self) -> str:
        absent = "".join(f"; no {guard}: {reason}" for guard, reason in self.missing.items())
        return f"{', '.join(self.guards) or 'no guards'}{absent}"


@functools.cache
def probe_confinement() -> Confinement:
    """Try this machine's guards in a child process."""
    if os.name != "posix":
        return Confinement((), dict.fromkeys(_KERNEL_GUARDS, "it needs Linux"))
    ended = run_child(Launch(PROGRAM_MODULES, "probe", {}), os.sep, lambda _: None)
    if ended.returncode:
        return Confinement((), dict.fromkeys(_KERNEL_GUARDS, f"the probe failed ({last_line(ended.stderr)})"))
    missing = dict(line.split("\t", 1) for line in ended.stdout.decode().splitlines())
    return Confinement((*(guard for guard in _KERNEL_GUARDS if guard not in missing), "rlimits"), missing)


def require_confinement(*, host: bool = False) -> Confinement:
    """What foreign code will run under, or a refusal. With ``host``, a sandbox does not count."""
    if not host and (sandbox := given_sandbox()):
        return Confinement((f"Inspect's sandbox ({type(sandbox).__name__})",))
    found = probe_confinement()
    if found.sufficient or (os.name == "posix" and os.environ.get(OPT_IN) == "1"):
        return found
    raise ConfinementError(
        f"This would run code from a model or a dataset, which this machine cannot confine ({found}). {found.remedy}"
        + ("" if host else " In an eval, you can instead give Inspect a sandbox (--sandbox docker).")
    )


def given_sandbox() -> "SandboxEnvironment | None":
    """The current sample's sandbox, unless it is ``local``, which isolates nothing."""
    if "inspect_ai" not in sys.modules:
        return None
    from inspect_ai.util import SandboxEnvironment, sandbox

    try:
        found = sandbox()
    except ProcessLookupError:
        return None
    found = found.as_type(SandboxEnvironment)  # type: ignore[type-abstract]  # It comes wrapped in a proxy.
    return None if type(found).__name__ == "LocalSandboxEnvironment" else found


def note_in_transcript(confinement: Confinement) -> None:
    if "inspect_ai" in sys.modules:
        from inspect_ai.log import transcript

        transcript().info({"confinement": str(confinement)}, source="expecto")


def last_line(stderr: bytes) -> str:
    return stderr.decode(errors="replace").strip().rpartition("\n")[2] or "no message"
