"""The score of every activity for every student, and the reason that a student is given."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from umplugin.analysis.inputs import NO_LOG, Inputs
from umplugin.core.arrays import Ints, Mask
from umplugin.core.days import DAY
from umplugin.core.phrases import Phrase, Unavailable, phrase
from umplugin.features.reading.preferences.activities import Activities
from umplugin.features.reading.recommendations.current import current_material
from umplugin.features.reading.recommendations.tastes import level_fit, predicted_preferences
from umplugin.mining.neighbours import Matrix, Neighbours, Rows
from umplugin.mining.ranking import Openings, lately, suitability

REASONS = (
    phrase("It matches your level in this topic."),
    phrase("Students who open what you open have used it lately."),
    phrase("Many classmates have opened it lately."),
    phrase("It is part of the course's current material."),
    phrase("Your classmates' reading suggests that you may like it."),
    phrase("You have not opened it yet."),
)


class Scores:
    def __init__(self, inputs: Inputs) -> None:
        self.activities = activities = Activities(inputs.course)
        self._inputs, self._settings = inputs, inputs.settings.recommendations
        self._min_class = inputs.settings.pages.min_class
        students, count = activities.shape
        if not inputs.course.has_log:
            raise Unavailable(NO_LOG)
        if not students or not count:
            raise Unavailable("There is nothing to suggest until the course has students and activities.")
        if students * count > self._settings.max_cells:
            raise Unavailable(
                "The course is too large for suggestions. "
                "An administrator can raise recommendations.max_cells."
            )
        events = inputs.all_events
        activity = activities.of_item[events.item]
        known = activity >= 0
        student = events.student[known].astype(np.intp)
        self.openings = Openings.of(student, activity[known], events.time[known], activities.shape)
        self._active = int(self.openings.has_history.sum())
        self._is_class = self._active >= self._min_class

    def matrix(self, audience: Ints) -> Matrix:
        """`audience` is how many students are offered each activity.

        What nothing speaks for scores 0 or less, in course order from the current section on.
        """
        settings, openings = self._settings, self.openings
        count = len(audience)
        ahead = np.arange(count, dtype=np.int32) - self._current.argmax(axis=1).astype(np.int32)[:, None]
        one_student = np.float32(settings.current_weight / max(self._active, 1))
        score, for_newcomers = self._current * one_student, self._current.astype(np.float32)
        if self._is_class:
            rare = openings.opened.sum(axis=0) < settings.min_openers
            # The rank of the others would tell what one classmate, or one small team, did.
            shared = ~rare & (audience >= self._min_class)
            first, latest = openings.freshness(self._now, settings.half_life_days)
            fresh = (first + latest) * shared / 2
            timely = lately(openings, fresh, self._neighbours, settings.class_share, settings.novelty)
            score += timely * suitability(openings, self._neighbours, settings.ridge, settings.smoothing)
            # Whatever lies ahead and the class has yet to find may just have been released.
            score += (rare & ~self.activities.upcoming & (ahead >= 0)) * one_student
            for_newcomers += first.mean(axis=0) * shared
        score = np.where(openings.has_history[:, None], score, for_newcomers)
        score *= 1 + np.float32(settings.preference_weight) * np.nan_to_num(2 * self._predicted - 1)
        score *= 1 + np.float32(settings.level_weight) * self._level_fit
        return np.where(score > 0, score, -(ahead % count).astype(np.float32))

    def reasons(self, student: Rows, activity: Rows) -> list[Phrase]:
        """The first that holds. One that speaks of classmates needs `pages.min_class` of them."""
        nearby = in_class = np.zeros(len(student), bool)
        if self._is_class and self.activities.now - self._now <= self._settings.recent_days * DAY:
            recent = self.openings.latest >= self._lately_begins
            users = recent.sum(axis=0)[activity]
            near_users = self._neighbours.count(recent)[student, activity]
            near_share = near_users / np.maximum((self._neighbours.rows >= 0).sum(axis=1), 1)[student]
            has_history = self.openings.has_history[student]
            nearby = has_history & (near_users >= self._min_class) & (near_share > users / self._active)
            in_class = users >= self._min_class
        holds = [
            self._level_fit[student, activity] > 0,
            nearby,
            in_class,
            self._current[student, activity],
            self._predicted[student, activity] >= self._inputs.settings.preferences.liked_from,
            np.ones(len(student), bool),
        ]
        return [REASONS[first] for first in np.argmax(holds, axis=0).tolist()]

    @cached_property
    def _now(self) -> float:
        """In a quiet week, the one classmate who came would otherwise decide everybody's list."""
        return self.openings.present(self._min_class)

    @property
    def _lately_begins(self) -> float:
        return self._now - self._settings.recent_days * DAY

    @cached_property
    def _neighbours(self) -> Neighbours:
        return self.openings.neighbours(self._settings.neighbours, self._settings.pool)

    @cached_property
    def _predicted(self) -> Matrix:
        return predicted_preferences(
            self._inputs, self.activities, self.openings.most_recent(self._settings.pool)
        )

    @cached_property
    def _level_fit(self) -> NDArray[np.int8]:
        return level_fit(self._inputs, self.activities)

    @cached_property
    def _current(self) -> Mask:
        return current_material(
            self.activities, self.openings, self._lately_begins if self._is_class else None
        )
