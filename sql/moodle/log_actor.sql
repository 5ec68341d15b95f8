-- A row that is not the person's own doing has a reason (log_rows.py) in place of the user.
CASE WHEN anonymous <> 0 THEN -1
     WHEN realuserid > 0 THEN -2
     WHEN origin IN ('cli', 'restore') THEN -3
     WHEN userid <= 0 THEN -4
     ELSE userid END
