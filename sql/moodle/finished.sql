SELECT course, userid, timecompleted FROM {course_completions}
WHERE course IN (:courses) AND timecompleted > 0 AND timecompleted <= :as_of
