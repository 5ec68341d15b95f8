-- A forum stays open while there is a discussion on display. Without one it has closed (1 is a time long past)
-- if students cannot start any: in announcements, in questions and answers, and after the cut-off.
SELECT f.course, f.id, 0 AS opens, f.duedate AS due,
       CASE WHEN EXISTS (
                SELECT 1 FROM {forum_discussions} d JOIN {forum_posts} p ON p.id = d.firstpost
                WHERE d.forum = f.id AND p.created + 0 <= :as_of
                  AND d.timestart <= :as_of AND (d.timeend = 0 OR d.timeend > :as_of)) THEN 0
            WHEN f.type IN ('news', 'qanda') THEN 1 ELSE f.cutoffdate END AS closes
FROM {forum} f WHERE f.course IN (:courses)
