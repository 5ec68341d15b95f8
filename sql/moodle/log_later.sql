-- The part of the census that is still to come at the as-of time; usually nothing.
SELECT courseid, COUNT(*), :checksum
FROM {logstore_standard_log}
WHERE courseid IN (:courses) AND anonymous IN (0, 1) AND timecreated > :as_of
GROUP BY courseid
