"""umplugin evaluate attention"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from umplugin.cli.evaluate.report import format_option, report
from umplugin.cli.options import course_option, with_settings

if TYPE_CHECKING:
    import pandas as pd

    from umplugin.settings import Settings


@click.command("attention")
@course_option
@format_option
@with_settings()
def command(settings: "Settings", course: str | None, format: str) -> None:
    """How well the attention list foresees low grades, beside click count and days since the last visit."""
    from umplugin.analyses.attention_evaluation import evaluate_attention

    report(settings, course, format, evaluate_attention, _lines)


def _lines(table: "pd.DataFrame") -> Iterator[str]:
    from umplugin.analyses.attention_evaluation import LIST

    rows = table.to_dict("records")
    yield "AUC for ending in the lowest third of grades ({lowest_third} of {students})\n".format_map(rows[0])
    yield f"{'course':<8}{'method':<24}{'AUC (95% interval)':<25}the list's lead (95% interval)"
    for row in rows:
        lead = "   {lead:+.3f} ({lead_low:+.3f} to {lead_high:+.3f})" if row["method"] != LIST else ""
        line = "{percent:>3}%    {method:<24}{auc:.3f} ({auc_low:.3f} to {auc_high:.3f})" + lead
        yield line.format_map(row)
