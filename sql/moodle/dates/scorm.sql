SELECT course, id, timeopen AS opens, timeclose AS due, timeclose AS closes
FROM {scorm} WHERE course IN (:courses)
