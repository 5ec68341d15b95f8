SELECT x.instanceid AS course, ra.roleid, ra.userid
FROM {context} x
JOIN {role_assignments} ra ON ra.contextid = x.id
WHERE x.contextlevel = 50 AND x.instanceid IN (:courses)
