"""Runs analyses."""

from collections.abc import Iterable
from importlib import import_module

from umplugin.analysis.inputs import Inputs
from umplugin.analysis.whole_days import whole_days
from umplugin.core.catalogue import analyses, catalogue
from umplugin.core.phrases import Unavailable
from umplugin.core.table import Results


def analyse_course(inputs: Inputs, only: Iterable[str] | None = None) -> Results:
    wanted = set(analyses() if only is None else only)
    for name in analyses():
        if name in wanted:
            inputs.results.update(run_analysis(name, inputs))
    return inputs.results


def run_analysis(name: str, inputs: Inputs) -> Results:
    analysis = analyses()[name]
    try:
        return import_module(analysis.module).analyse(inputs.once(whole_days) if analysis.daily else inputs)
    except Unavailable as missing:
        return {table: missing.reason for table in catalogue().values() if table.analysis == name}
