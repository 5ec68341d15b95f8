-- Roles on the system or a category, which hold in every course below.
SELECT x.id AS contextid, ra.roleid, ra.userid, <name_parts>
FROM {context} x
JOIN {role_assignments} ra ON ra.contextid = x.id
JOIN {user} u ON u.id = ra.userid AND u.deleted = 0
WHERE x.contextlevel IN (10, 40)
ORDER BY ra.id
