-- Sums up any query with a `course` column, so that whatever is read is also watched.
SELECT course, COUNT(*), SUM(:checksum) FROM (:query) watched GROUP BY course
