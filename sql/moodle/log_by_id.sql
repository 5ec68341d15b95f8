-- Follows log_rows.sql. The "+ 0" keeps the server on the primary key, reading in disk order.
WHERE id >= :first AND id < :beyond AND courseid + 0 IN (:courses)
