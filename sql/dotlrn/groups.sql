SELECT community_id AS "group", pretty_name AS name
FROM dotlrn_communities_all
WHERE parent_community_id = :course AND NOT archived_p
ORDER BY community_id
