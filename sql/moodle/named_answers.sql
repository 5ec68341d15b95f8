-- Moodle keeps the user of an anonymous answer too, so the restricted account has only a routine for this.
SELECT a.id AS instance, h.userid, h.timemodified AS handed_in
FROM {feedback} a
JOIN {feedback_completed} h ON h.feedback = a.id
WHERE a.course = :course AND a.anonymous = 2 AND h.anonymous_response = 2
