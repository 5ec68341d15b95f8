"""Reports of faults in umplugin itself. An exception's message may quote anyone's data, so it is left out."""

import logging
import traceback

_log = logging.getLogger("umplugin")


def trace_of(error: BaseException) -> str:
    """The lines of code that led to the error and to its causes, and the type of each."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.insert(0, link)
        link = link.__cause__ or link.__context__
    return "\n".join(
        f"Traceback (most recent call last):\n{''.join(traceback.format_tb(each.__traceback__))}"
        f"{type(each).__name__}"
        for each in chain
    )


def summary_of(error: BaseException) -> str:
    ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "umplugin" in frame.filename]
    place = f" in {ours[-1].filename.rpartition('umplugin/')[2]}, line {ours[-1].lineno}" if ours else ""
    return f"A fault in umplugin{place} ({type(error).__name__}). Please report it, with its traceback."


def log_fault(where: str, trace: str) -> None:
    """To standard error, which cron mails and systemd keeps."""
    _log.error("Fault in %s:\n%s", where, trace)
