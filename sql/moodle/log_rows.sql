SELECT courseid AS course, id, timecreated, eventname, :actor AS actor,
       CASE WHEN contextlevel = 70 THEN contextinstanceid ELSE 0 END AS activity,
       COALESCE(objectid, 0) AS objectid
FROM {logstore_standard_log}
