"""How each student received the material. Pages total these rows over the students whom a viewer may see."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umplugin.analyses.preferences.activities import Activities
from umplugin.analyses.preferences.verdicts import is_informed
from umplugin.settings.preferences import PreferenceSettings


def reception(
    fused: pd.DataFrame, activities: Activities, is_material: NDArray[np.bool_], settings: PreferenceSettings
) -> pd.DataFrame:
    students, ids = activities.course.students, activities.ids.to_numpy(dtype=object)

    def lists(student: NDArray[np.intp], activity: NDArray[np.intp]) -> list[list[str]]:
        order = np.argsort(student, kind="stable")
        ends = np.searchsorted(student[order], np.arange(1, len(students)))
        return [part.tolist() for part in np.split(ids[activity[order]], ends)]

    student, activity = fused["student"].to_numpy(), fused["activity"].to_numpy()
    preference, informed = fused["preference"].to_numpy(), is_informed(fused)
    liked = informed & (preference >= settings.liked_from)
    skimmed = informed & (preference <= settings.skimmed_to)
    verdicts = {"liked": liked, "skimmed": skimmed, "unclear": ~liked & ~skimmed}
    admitted, restricted = activities.admitted()
    unopened = is_material[restricted] & ~np.isin(
        admitted * len(ids) + restricted, student * len(ids) + activity
    )
    return pd.DataFrame(
        {
            "user": students,
            **{name: lists(student[rows], activity[rows]) for name, rows in verdicts.items()},
            "restricted": lists(admitted[unopened], restricted[unopened]),
        }
    )
