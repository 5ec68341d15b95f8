SELECT courseid AS course, id, itemtype, COALESCE(itemname, '') AS name,
       COALESCE(itemmodule, '') AS module, iteminstance, grademax
FROM {grade_items}
WHERE courseid IN (:courses) AND gradetype + 0 IN (1, 2)
