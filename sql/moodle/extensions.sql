SELECT a.course, a.id AS instance, f.userid, f.extensionduedate AS due
FROM {assign} a
JOIN {assign_user_flags} f ON f.assignment = a.id
WHERE a.course IN (:courses) AND f.extensionduedate > 0
