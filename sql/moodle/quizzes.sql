SELECT course, id, sumgrades FROM {quiz} WHERE course IN (:courses)
