-- Answered from the course index alone.
SELECT timecreated - timecreated % 86400, COUNT(*), :checksum
FROM {logstore_standard_log}
WHERE courseid = :course AND anonymous IN (0, 1)
GROUP BY 1
