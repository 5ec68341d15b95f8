-- Read only where a restriction asks for a grade.
SELECT i.courseid AS course, g.itemid, g.userid, g.finalgrade, g.rawgrademin, g.rawgrademax
FROM {grade_items} i
JOIN {grade_grades} g ON g.itemid = i.id
WHERE i.courseid IN (:courses) AND g.finalgrade IS NOT NULL AND g.rawgrademax <> g.rawgrademin
  AND COALESCE(g.timemodified, 0) <= :as_of
