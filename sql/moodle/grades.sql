-- `hidden` is 1, or the time until which it is so.
SELECT i.courseid AS course, g.itemid, g.userid, g.finalgrade, COALESCE(g.timemodified, 0) AS graded,
       CASE WHEN 1 IN (g.hidden, i.hidden) OR g.hidden > :as_of OR i.hidden > :as_of THEN 1 ELSE 0 END AS hidden,
       g.rawgrademin, g.rawgrademax
FROM {grade_items} i
JOIN {grade_grades} g ON g.itemid = i.id
WHERE i.courseid IN (:courses) AND g.finalgrade IS NOT NULL AND COALESCE(g.timemodified, 0) <= :as_of
