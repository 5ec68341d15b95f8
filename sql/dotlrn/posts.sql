-- Approved messages. An anonymous one belongs to user 0, and so to nobody.
WITH RECURSIVE threaded AS (
    SELECT m.message_id, m.message_id AS thread
    FROM dotlrn_communities_all c
    JOIN dotlrn_community_applets ca ON ca.community_id = c.community_id
    JOIN forums_forums f ON f.package_id = ca.package_id
    JOIN forums_messages m ON m.forum_id = f.forum_id AND m.parent_id IS NULL
    WHERE :course IN (c.community_id, c.parent_community_id)
    UNION
    SELECT m.message_id, t.thread
    FROM threaded t
    JOIN forums_messages m ON m.parent_id = t.message_id
)
SELECT m.message_id AS post, m.parent_id AS parent, t.thread, m.forum_id AS forum,
       m.user_id AS "user", m.posting_date AS time
FROM threaded t
JOIN forums_messages m ON m.message_id = t.message_id
WHERE m.state = 'approved' AND m.user_id <> 0
ORDER BY m.message_id
