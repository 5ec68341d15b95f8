SELECT a.course, a.id AS instance, 0 AS priority,
       COALESCE(o.userid, 0) AS userid, COALESCE(o.groupid, 0) AS groupid,
       COALESCE(o.timeopen, -1) AS opens, COALESCE(o.timeclose, -1) AS due, COALESCE(o.timeclose, -1) AS closes
FROM {quiz} a
JOIN {quiz_overrides} o ON o.quiz = a.id
WHERE a.course IN (:courses)
