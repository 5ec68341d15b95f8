"""The errors that users meet."""


class InputError(ValueError):
    """Bad input or settings. The message names the cause and the cure, and holds no password."""


class Stopped(Exception):
    """The work cannot go on, through no fault of its input. The message names the cause and the cure."""
