"""How each student received the material. Pages total these rows over the students whom a viewer may see."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umplugin.analyses.preferences.activities import Activities
from umplugin.analyses.preferences.verdicts import is_informed
from umplugin.settings.preferences import PreferenceSettings


def reception(fused: pd.DataFrame, activities: Activities, settings: PreferenceSettings) -> pd.DataFrame:
    """`fused` is in order of student."""
    students, ids = activities.course.students, activities.ids.to_numpy(dtype=object)
    student, activity = fused["student"].to_numpy(), fused["activity"].to_numpy()
    preference, informed = fused["preference"].to_numpy(), is_informed(fused)

    def by_student(rows: NDArray[np.bool_]) -> list[list[str]]:
        ends = np.searchsorted(student[rows], np.arange(1, len(students)))
        return [part.tolist() for part in np.split(ids[activity[rows]], ends)]

    return pd.DataFrame(
        {
            "user": students,
            "liked": by_student(informed & (preference >= settings.liked_from)),
            "skimmed": by_student(informed & (preference <= settings.skimmed_to)),
        }
    )
