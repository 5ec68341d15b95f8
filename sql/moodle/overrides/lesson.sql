SELECT a.course, a.id AS instance, 0 AS priority,
       COALESCE(o.userid, 0) AS userid, COALESCE(o.groupid, 0) AS groupid,
       COALESCE(o.available, -1) AS opens, COALESCE(o.deadline, -1) AS due, COALESCE(o.deadline, -1) AS closes
FROM {lesson} a
JOIN {lesson_overrides} o ON o.lessonid = a.id
WHERE a.course IN (:courses)
