SELECT a.course, a.id AS instance, COALESCE(o.sortorder, 0) AS priority,
       COALESCE(o.userid, 0) AS userid, COALESCE(o.groupid, 0) AS groupid,
       COALESCE(o.allowsubmissionsfromdate, -1) AS opens, COALESCE(o.duedate, -1) AS due, COALESCE(o.cutoffdate, -1) AS closes
FROM {assign} a
JOIN {assign_overrides} o ON o.assignid = a.id
WHERE a.course IN (:courses)
