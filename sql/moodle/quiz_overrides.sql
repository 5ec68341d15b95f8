SELECT q.course, q.id AS instance, COALESCE(o.userid, 0) AS userid, COALESCE(o.groupid, 0) AS groupid,
       o.timeclose AS due
FROM {quiz} q
JOIN {quiz_overrides} o ON o.quiz = q.id
WHERE q.course IN (:courses) AND o.timeclose IS NOT NULL
