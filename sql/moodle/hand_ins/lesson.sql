SELECT a.course, a.id AS instance, h.userid AS userid, MIN(h.lessontime) AS handed_in
FROM {lesson} a
JOIN {lesson_timer} h ON h.lessonid = a.id
WHERE a.course IN (:courses) AND h.lessontime <= :as_of AND h.completed = 1
GROUP BY a.course, a.id, h.userid
