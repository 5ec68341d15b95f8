SELECT id AS userid, firstname, lastname FROM {user} WHERE id IN (:users) AND deleted = 0 ORDER BY id
