"""First names and e-mail addresses."""

from umplugin.analysis.inputs import Inputs
from umplugin.core.table import Results
from umplugin.features.contact import ADDRESSES


def analyse(inputs: Inputs) -> Results:
    people = inputs.course.student_rows
    return {
        ADDRESSES: people[(people["first_name"] != "") | (people["email"] != "")][list(ADDRESSES.columns)]
    }
