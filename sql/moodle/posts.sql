-- Neither private nor erased. The sums keep the server from starting at an index of the posts.
SELECT d.course, p.id, p.parent, p.discussion, d.forum, p.created, d.groupid, p.userid
FROM {forum_discussions} d
JOIN {forum_posts} p ON p.discussion = d.id
WHERE d.course IN (:courses) AND p.deleted + p.privatereplyto = 0 AND p.created + 0 <= :as_of
