"""umplugin evaluate attention"""

from typing import TYPE_CHECKING

import click

from umplugin.cli.options import course_option, with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("attention")
@course_option
@click.option("--format", type=click.Choice(["table", "csv", "json"]), default="table")
@with_settings()
def command(settings: "Settings", course: str | None, format: str) -> None:
    """How well the attention list foresees low grades, beside click count and days since the last visit."""
    from umplugin.analyses.attention_evaluation import LIST, evaluate_attention
    from umplugin.phrases import Unavailable
    from umplugin.pipeline.stored import stored_study

    try:
        table = evaluate_attention(stored_study(settings, course))
    except Unavailable as reason:
        click.echo(f"The attention list cannot be evaluated. {reason}", err=format != "table")
        return
    if format != "table":
        click.echo(table.to_csv(index=False) if format == "csv" else table.to_json(orient="records"))
        return
    rows = table.to_dict("records")
    click.echo(
        "AUC for ending in the lowest third of grades ({lowest_third} of {students})\n".format_map(rows[0])
    )
    click.echo(f"{'course':<8}{'method':<24}{'AUC (95% interval)':<25}the list's lead (95% interval)")
    for row in rows:
        lead = "   {lead:+.3f} ({lead_low:+.3f} to {lead_high:+.3f})" if row["method"] != LIST else ""
        line = "{percent:>3}%    {method:<24}{auc:.3f} ({auc_low:.3f} to {auc_high:.3f})" + lead
        click.echo(line.format_map(row))
