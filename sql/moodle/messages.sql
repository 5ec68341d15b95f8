-- The only query that reads what people wrote. It runs only with preferences.relational_index.
SELECT p.id, p.userid, p.message
FROM {forum_posts} p
WHERE p.id IN (:posts)
