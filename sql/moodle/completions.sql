-- Read only where a restriction asks for a completed activity.
SELECT cm.course, cm.id AS activity, c.userid, c.completionstate
FROM {course_modules} cm
JOIN {course_modules_completion} c ON c.coursemoduleid = cm.id
WHERE cm.course IN (:courses) AND c.completionstate > 0 AND c.timemodified <= :as_of
