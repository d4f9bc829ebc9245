"""Suggestions for misspelt names."""

import difflib
from collections.abc import Iterable

_LONGEST_COMPARED = 100


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A clause to end a message with, or ``""`` if nothing in ``known`` is close to ``word``."""
    by_folded = {_folded(name): name for name in known}
    closest = difflib.get_close_matches(_folded(word), by_folded, n=1, cutoff=0.65)
    return f"; did you mean `{by_folded[closest[0]]}`?" if closest else ""


def _folded(name: str) -> str:
    return name[:_LONGEST_COMPARED].lower().replace("_", "")
