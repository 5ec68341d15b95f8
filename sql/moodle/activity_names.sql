-- Run once for each kind of activity.
SELECT course, id, name FROM {activity} WHERE course IN (:courses)
