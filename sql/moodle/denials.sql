-- Permission to open an activity that was taken from a role, anywhere on the site.
SELECT x.id AS contextid, x.contextlevel, x.instanceid, x.path, rc.roleid, rc.capability
FROM {role_capabilities} rc
JOIN {context} x ON x.id = rc.contextid
WHERE rc.capability IN (:capabilities) AND rc.permission < 0
ORDER BY rc.id
