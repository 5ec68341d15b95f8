SELECT s.course, s.section AS place, s.id, COALESCE(s.name, '') AS name,
       COALESCE(s.sequence, '') AS contents, s.visible
FROM {course_sections} s
WHERE s.course IN (:courses)
