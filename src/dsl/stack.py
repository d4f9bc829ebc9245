"""Room on Python's stack for the passes that recurse over a tree."""

import sys

# The parser bounds a tree's depth at 200, and a pass takes a few frames for each level.
_FRAMES = 5_000


def make_room() -> None:
    """The limit is shared by all threads, so it is only ever raised."""
    if sys.getrecursionlimit() < _FRAMES:
        sys.setrecursionlimit(_FRAMES)
