SELECT i.courseid AS course, g.itemid, g.userid, g.finalgrade, COALESCE(g.timemodified, 0) AS graded,
       g.rawgrademin, g.rawgrademax
FROM {grade_items} i
JOIN {grade_grades} g ON g.itemid = i.id
WHERE i.courseid IN (:courses) AND g.finalgrade IS NOT NULL AND COALESCE(g.timemodified, 0) <= :as_of
