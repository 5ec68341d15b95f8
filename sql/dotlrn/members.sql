SELECT DISTINCT c.community_id AS "group", r.object_id_two AS "user"
FROM dotlrn_communities_all c
JOIN acs_rels r ON r.object_id_one = c.community_id
JOIN dotlrn_member_rels d ON d.rel_id = r.rel_id
JOIN membership_rels m ON m.rel_id = r.rel_id AND m.member_state = 'approved'
WHERE c.parent_community_id = :course AND NOT c.archived_p
ORDER BY 1, 2
