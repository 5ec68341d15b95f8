SELECT course, id, timeopen AS opens, timeclose AS due, timeclose AS closes
FROM {choice} WHERE course IN (:courses)
