SELECT u.id AS userid, <name_parts> FROM {user} u WHERE u.id IN (:users) AND u.deleted = 0 ORDER BY u.id
