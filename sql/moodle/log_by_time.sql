-- Follows log_rows.sql. Naming both values of `anonymous` reaches the time in the course index.
WHERE courseid = :course AND anonymous IN (0, 1) AND timecreated >= :first AND timecreated < :beyond
