-- A course that has ended keeps the students whom it had on its last day.
SELECT e.courseid AS course, ue.userid, <name_parts>, u.suspended,
       CASE WHEN ue.timestart > 0 THEN ue.timestart ELSE ue.timecreated END AS began,
       CASE WHEN ue.status <> 0 OR e.status <> 0 THEN 0
            WHEN c.enddate > 0 AND c.enddate < :as_of THEN
                CASE WHEN ue.timestart <= c.enddate AND (ue.timeend = 0 OR ue.timeend >= c.enddate)
                     THEN 1 ELSE 0 END
            WHEN ue.timestart <= :as_of AND (ue.timeend = 0 OR ue.timeend >= :as_of) THEN 1
            ELSE 0 END AS active
FROM {enrol} e
JOIN {course} c ON c.id = e.courseid
JOIN {user_enrolments} ue ON ue.enrolid = e.id
JOIN {user} u ON u.id = ue.userid AND u.deleted = 0
WHERE e.courseid IN (:courses)
