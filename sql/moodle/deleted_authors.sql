-- Where a deletion changes a course even if the user had left it and their log rows have expired.
SELECT DISTINCT d.course, u.id
FROM {user} u
JOIN {forum_posts} p ON p.userid = u.id
JOIN {forum_discussions} d ON d.id = p.discussion
WHERE u.deleted = 1
ORDER BY 1, 2
