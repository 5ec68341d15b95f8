SELECT s.course, s.id, b.id AS instance
FROM {subsection} b
JOIN {course_sections} s ON s.component = 'mod_subsection' AND s.itemid = b.id
WHERE b.course IN (:courses)
