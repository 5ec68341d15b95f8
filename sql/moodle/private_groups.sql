-- From Moodle 4.2: groups that are hidden from their members, or kept out of activities.
SELECT courseid AS course, id, CASE WHEN visibility >= 2 THEN 1 ELSE 0 END AS hidden FROM {groups}
WHERE courseid IN (:courses) AND (visibility >= 2 OR participation = 0)
