SELECT course, id, module, instance, section, visible, visibleoncoursepage, groupmode, groupingid,
       completion, CASE WHEN completion > 0 THEN completionexpected ELSE 0 END AS expected,
       CASE WHEN added <= :as_of THEN 1 ELSE 0 END AS existed
FROM {course_modules}
WHERE course IN (:courses) AND deletioninprogress = 0
