SELECT a.course, a.id AS instance, h.userid AS userid, MIN(h.timecreated) AS handed_in
FROM {data} a
JOIN {data_records} h ON h.dataid = a.id
WHERE a.course IN (:courses) AND h.timecreated <= :as_of
GROUP BY a.course, a.id, h.userid
