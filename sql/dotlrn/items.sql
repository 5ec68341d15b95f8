-- The forums of the community and of its subgroups.
SELECT f.forum_id AS item, f.name, 'forum' AS kind,
       CASE WHEN f.enabled_p AND c.community_id = :course THEN 'all' ELSE 'none' END AS open_to
FROM dotlrn_communities_all c
JOIN dotlrn_community_applets ca ON ca.community_id = c.community_id
JOIN dotlrn_applets a ON a.applet_id = ca.applet_id AND a.applet_key = 'dotlrn_forums'
JOIN forums_forums f ON f.package_id = ca.package_id
WHERE :course IN (c.community_id, c.parent_community_id)
ORDER BY f.forum_id
