-- The tables of attempts differ between versions, and have no time. Tracking an attempt gives a grade.
SELECT i.courseid AS course, i.iteminstance AS instance, g.userid, COALESCE(g.timemodified, 0) AS handed_in
FROM {grade_items} i
JOIN {grade_grades} g ON g.itemid = i.id
WHERE i.courseid IN (:courses) AND i.itemmodule = 'scorm' AND g.finalgrade IS NOT NULL
  AND COALESCE(g.timemodified, 0) <= :as_of
