"""The choices that tell one strategy from another. The defaults are the paper's."""

from dataclasses import dataclass
from typing import Literal, get_args

from expecto_tasks.errors import ExpectoError

Level = Literal["types", "logic", "full"]


@dataclass(frozen=True)
class Settings:
    strategy: Literal["tree", "plus", "mono"] = "tree"
    n: int = 3
    """Candidates for each refinement."""
    repairs: int = 3
    rounds: int = 10
    examples: int | None = None
    """How many of the problem's visible examples to use. ``None`` is all of them."""
    validation: Level = "full"
    cache: bool = True
    embedding_model: str | None = None
    embedding_url: str | None = None

    def __post_init__(self) -> None:
        require_count("n", self.n, least=1)
        require_count("repairs", self.repairs, least=0)
        require_count("rounds", self.rounds, least=1)
        if self.examples is not None:
            require_count("examples", self.examples, least=0)
        if self.validation not in get_args(Level):
            raise ExpectoError(f"the solver option validation must be full, logic or types, not {self.validation!r}")
        if not isinstance(self.cache, bool):
            raise ExpectoError(f"the solver option cache must be true or false, not {self.cache!r}")
        for name, value in ("embedding_model", self.embedding_model), ("embedding_url", self.embedding_url):
            if not isinstance(value, str | None):
                raise ExpectoError(f"the solver option {name} must be text, not {value!r}")


def require_count(name: str, value: object, least: int) -> None:
    if type(value) is not int or value < least:
        raise ExpectoError(f"the solver option {name} must be a whole number of at least {least}, not {value!r}")
