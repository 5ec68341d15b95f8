-- Students have something to do in two phases: submission (20) and assessment (30). 1 is a time long past.
SELECT course, id, CASE phase WHEN 30 THEN assessmentstart ELSE submissionstart END AS opens, submissionend AS due,
       CASE WHEN phase = 30 THEN assessmentend WHEN phase <> 20 THEN 1
            WHEN latesubmissions = 0 THEN submissionend ELSE 0 END AS closes
FROM {workshop} WHERE course IN (:courses)
