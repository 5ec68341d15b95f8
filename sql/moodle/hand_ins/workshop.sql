SELECT a.course, a.id AS instance, h.authorid AS userid, MIN(h.timecreated) AS handed_in
FROM {workshop} a
JOIN {workshop_submissions} h ON h.workshopid = a.id
WHERE a.course IN (:courses) AND h.timecreated <= :as_of AND h.example = 0
GROUP BY a.course, a.id, h.authorid
