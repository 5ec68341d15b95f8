SELECT g.courseid AS course, m.groupid, m.userid
FROM {groups} g
JOIN {groups_members} m ON m.groupid = g.id
WHERE g.courseid IN (:courses)
