-- Nobody may know who owes an anonymous answer.
SELECT course, id, timeopen AS opens, CASE WHEN anonymous = 2 THEN timeclose ELSE 0 END AS due, timeclose AS closes
FROM {feedback} WHERE course IN (:courses)
