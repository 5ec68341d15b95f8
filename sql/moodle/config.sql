-- The table also holds secrets, so the rows are named.
SELECT name, value FROM {config} WHERE name IN (:names)
