"""The root of our errors."""


class ExpectoError(Exception):
    """A fault that the user can mend. The message names the place, the cause and the remedy, and needs no traceback."""
