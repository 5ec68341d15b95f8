-- One standard field, and only in a course whose restrictions ask about it.
SELECT DISTINCT ue.userid, :name AS field, :value AS value
FROM {enrol} e
JOIN {user_enrolments} ue ON ue.enrolid = e.id
JOIN {user} u ON u.id = ue.userid
WHERE e.courseid IN (:courses) AND EXISTS (SELECT 1 FROM (<restrictions>) r WHERE r.availability LIKE :pattern)
