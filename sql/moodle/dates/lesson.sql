SELECT course, id, available AS opens, deadline AS due, deadline AS closes
FROM {lesson} WHERE course IN (:courses)
