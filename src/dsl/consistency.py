"""Whether a specification can hold, and whether it can fail, with no examples to go by."""

from typing import NamedTuple


class Consistency(NamedTuple):
    """Each answer is ``None`` where the solver gave up, which refutes nothing."""

    can_hold: bool | None
    can_fail: bool | None

    @property
    def fault(self) -> str | None:
        """Why the specification is of no use, if that was proved."""
        if self.can_hold is False:
            return "`spec` is never true, whatever its arguments are, so it would accept nothing"
        if self.can_fail is False:
            return "`spec` is never false, whatever its arguments are, so it would reject nothing"
        return None
