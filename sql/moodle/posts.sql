-- Neither private nor erased. A deleted user's id comes negated, to be replaced.
SELECT d.course, p.id, p.parent, p.discussion, d.forum, p.created,
       CASE WHEN u.deleted = 0 THEN p.userid ELSE -p.userid END AS author
FROM {forum_discussions} d
JOIN {forum_posts} p ON p.discussion = d.id
LEFT JOIN {user} u ON u.id = p.userid
WHERE d.course IN (:courses) AND p.deleted + p.privatereplyto = 0 AND p.created + 0 <= :as_of
