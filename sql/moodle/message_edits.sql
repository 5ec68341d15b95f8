-- Watched only with preferences.relational_index.
SELECT d.course, p.id, p.modified
FROM {forum_discussions} d
JOIN {forum_posts} p ON p.discussion = d.id
WHERE d.course IN (:courses)
