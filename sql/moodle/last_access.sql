-- Visits that the log no longer holds.
SELECT courseid AS course, userid, timeaccess FROM {user_lastaccess}
WHERE courseid IN (:courses) AND timeaccess < :log_begins AND timeaccess <= :as_of
