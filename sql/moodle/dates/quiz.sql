SELECT course, id, timeopen AS opens, timeclose AS due, timeclose AS closes
FROM {quiz} WHERE course IN (:courses)
