SELECT course, 0 AS on_section, id, availability
FROM {course_modules} WHERE course IN (:courses) AND availability <> ''
UNION ALL
SELECT course, 1, id, availability
FROM {course_sections} WHERE course IN (:courses) AND availability <> ''
