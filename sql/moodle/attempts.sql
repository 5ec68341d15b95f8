-- From Moodle 5.0, an attempt is "submitted" until it has been marked.
SELECT q.course, q.id AS instance, a.userid, a.timefinish, a.id, a.sumgrades
FROM {quiz} q
JOIN {quiz_attempts} a ON a.quiz = q.id
WHERE q.course IN (:courses) AND a.preview = 0 AND a.timefinish <= :as_of
  AND CASE WHEN a.state IN ('finished', 'submitted') THEN 1 ELSE 0 END = 1
