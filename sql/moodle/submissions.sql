-- A team's submission has the user 0.
SELECT a.course, a.id AS instance, s.userid, s.groupid, s.timemodified
FROM {assign} a
JOIN {assign_submission} s ON s.assignment = a.id
WHERE a.course IN (:courses) AND s.status = 'submitted' AND s.timemodified <= :as_of
