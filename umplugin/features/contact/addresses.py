"""First names and e-mail addresses."""

from umplugin.analysis.inputs import Inputs
from umplugin.core.table import Results
from umplugin.features.contact import ADDRESSES


def analyse(inputs: Inputs) -> Results:
    people = inputs.course.people[inputs.course.is_student]
    return {
        ADDRESSES: people[(people["first_name"] != "") | (people["email"] != "")][list(ADDRESSES.columns)]
    }
