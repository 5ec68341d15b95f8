-- The front page is the one course outside every category.
SELECT c.id, c.fullname, c.format, c.startdate, c.enddate, c.groupmode, c.groupmodeforce,
       c.defaultgroupingid, c.lang, c.relativedatesmode, x.path
FROM {course} c
LEFT JOIN {context} x ON x.contextlevel = 50 AND x.instanceid = c.id
WHERE c.category > 0 AND (:every = 1 OR c.id IN (:courses))
ORDER BY c.id
