-- What roles are allowed or denied, anywhere on the site.
SELECT x.id AS contextid, x.contextlevel, x.instanceid, x.path, rc.roleid, rc.capability, rc.permission
FROM {role_capabilities} rc
JOIN {context} x ON x.id = rc.contextid
WHERE rc.capability IN (:capabilities) AND rc.permission <> 0
ORDER BY rc.id
