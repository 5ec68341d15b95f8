-- Answered from a course index alone.
SELECT courseid, COUNT(*), SUM(:checksum)
FROM {logstore_standard_log}
WHERE courseid IN (:courses)
GROUP BY courseid
