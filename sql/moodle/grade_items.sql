SELECT courseid AS course, id, itemtype, COALESCE(itemname, '') AS name,
       COALESCE(itemmodule, '') AS module, iteminstance, grademin, grademax,
       CASE WHEN itemtype IN ('course', 'category') AND COALESCE(calculation, '') = '' THEN 1 ELSE 0 END AS summed,
       COALESCE(itemnumber, 0) AS itemnumber, CASE WHEN COALESCE(calculation, '') = '' THEN 0 ELSE 1 END AS calculated
FROM {grade_items}
WHERE courseid IN (:courses) AND gradetype + 0 IN (1, 2)
