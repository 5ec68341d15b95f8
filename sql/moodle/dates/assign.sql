SELECT course, id, allowsubmissionsfromdate AS opens, duedate AS due, cutoffdate AS closes
FROM {assign} WHERE course IN (:courses)
