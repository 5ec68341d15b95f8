"""The errors that users meet."""

from collections.abc import Mapping

from umplugin.core.phrases import Phrase


class InputError(ValueError):
    """Bad input or settings. The message names the cause and the cure, and holds no password."""


class Stopped(Exception):
    """The work cannot go on, through no fault of its input. The message names the cause and the cure."""


class Question(InputError):
    """Input that one setting would settle. A page can ask for it, where a command names it."""

    def __init__(
        self,
        message: str,
        asked: Phrase | None = None,
        setting: str = "",
        choices: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.asked, self.setting, self.choices = asked, setting, choices or {}
