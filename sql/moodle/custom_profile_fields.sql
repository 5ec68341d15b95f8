-- Only those that the course's restrictions name.
SELECT DISTINCT ue.userid, f.shortname AS field, COALESCE(d.data, f.defaultdata, '') AS value
FROM {enrol} e
JOIN {user_enrolments} ue ON ue.enrolid = e.id
JOIN {user_info_field} f ON EXISTS (
    SELECT 1 FROM (<restrictions>) r
    WHERE r.availability LIKE REPLACE('%"cf"%"NAME"%', 'NAME', f.shortname))
LEFT JOIN {user_info_data} d ON d.fieldid = f.id AND d.userid = ue.userid
WHERE e.courseid IN (:courses)
