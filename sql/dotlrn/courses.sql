-- Classes and clubs. Their subgroups are read as groups.
SELECT community_id AS course, pretty_name AS name, active_start_date AS start, active_end_date AS "end"
FROM dotlrn_communities_all
WHERE parent_community_id IS NULL AND NOT archived_p
ORDER BY community_id
