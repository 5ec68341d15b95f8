SELECT cm.course, cm.id AS activity, t.rawname
FROM {course_modules} cm
JOIN {tag_instance} i ON i.component = 'core' AND i.itemtype = 'course_modules' AND i.itemid = cm.id
JOIN {tag} t ON t.id = i.tagid
WHERE cm.course IN (:courses)
