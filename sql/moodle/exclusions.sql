-- `excluded` is 1, or the time at which it was set.
SELECT i.courseid AS course, g.itemid, g.userid
FROM {grade_items} i
JOIN {grade_grades} g ON g.itemid = i.id
WHERE i.courseid IN (:courses) AND g.excluded > 0 AND g.excluded <= :as_of
