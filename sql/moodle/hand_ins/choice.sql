SELECT a.course, a.id AS instance, h.userid AS userid, MIN(h.timemodified) AS handed_in
FROM {choice} a
JOIN {choice_answers} h ON h.choiceid = a.id
WHERE a.course IN (:courses) AND h.timemodified <= :as_of
GROUP BY a.course, a.id, h.userid
