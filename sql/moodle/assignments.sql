SELECT course, id, nosubmissions, teamsubmissiongroupingid,
       CASE WHEN blindmarking = 1 AND revealidentities = 0 THEN 1 ELSE 0 END AS blind
FROM {assign}
WHERE course IN (:courses)
