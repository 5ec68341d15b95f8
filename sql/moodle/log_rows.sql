-- A row that is not the person's own doing comes with a reason (log_rows.py) in place of the user.
SELECT courseid AS course, id, timecreated, eventname,
       CASE WHEN anonymous <> 0 THEN -1
            WHEN realuserid > 0 THEN -2
            WHEN origin IN ('cli', 'restore') THEN -3
            WHEN userid <= 0 THEN -4
            ELSE userid END AS actor,
       CASE WHEN contextlevel = 70 THEN contextinstanceid ELSE 0 END AS activity,
       COALESCE(objectid, 0) AS objectid
FROM {logstore_standard_log}
