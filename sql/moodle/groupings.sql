SELECT g.courseid AS course, g.id, gg.groupid, g.name
FROM {groupings} g
JOIN {groupings_groups} gg ON gg.groupingid = g.id
WHERE g.courseid IN (:courses)
