-- Completion is work where it is expected by a date, or where the course has no activity with a grade.
SELECT cm.course, cm.id AS activity, c.userid, c.timemodified
FROM {course_modules} cm
JOIN {course_modules_completion} c ON c.coursemoduleid = cm.id
WHERE cm.course IN (:courses) AND cm.completion > 0 AND c.completionstate > 0 AND c.timemodified <= :as_of
  AND (cm.completionexpected > 0
       OR NOT EXISTS (SELECT 1 FROM {grade_items} i WHERE i.courseid = cm.course AND i.itemtype = 'mod'))
