-- `phase` is not read. It changes the answer, and so the fingerprint, whenever one of the dates passes.
SELECT e.courseid AS course, ue.userid, <name_parts>, u.suspended, ue.timestart, ue.timeend, ue.timecreated,
       CASE WHEN ue.status = 0 AND e.status = 0 THEN 1 ELSE 0 END AS enabled,
       CASE WHEN ue.timestart <= :as_of THEN 1 ELSE 0 END + CASE WHEN ue.timeend < :as_of THEN 2 ELSE 0 END
       + CASE WHEN ue.timecreated <= :as_of THEN 4 ELSE 0 END + CASE WHEN c.enddate < :as_of THEN 8 ELSE 0 END
       + CASE WHEN ue.timestart < :unlogged_before THEN 16 ELSE 0 END
       + CASE WHEN ue.timecreated < :unlogged_before THEN 32 ELSE 0 END
       + CASE WHEN c.startdate < :unlogged_before THEN 64 ELSE 0 END AS phase
FROM {enrol} e
JOIN {course} c ON c.id = e.courseid
JOIN {user_enrolments} ue ON ue.enrolid = e.id
JOIN {user} u ON u.id = ue.userid AND u.deleted = 0
WHERE e.courseid IN (:courses)
