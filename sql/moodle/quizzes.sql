SELECT course, id, timeclose, sumgrades FROM {quiz} WHERE course IN (:courses)
