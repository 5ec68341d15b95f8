-- Instructors, assistants and administrators each have a relation type of their own.
SELECT r.object_id_two AS "user",
       p.first_names || ' ' || p.last_name AS name,
       CASE WHEN r.rel_type NOT IN ('dotlrn_student_rel', 'dotlrn_member_rel') THEN 'staff'
            WHEN m.member_state = 'approved' THEN 'student'
            ELSE 'other' END AS role,
       o.creation_date AS enrolled
FROM acs_rels r
JOIN dotlrn_member_rels d ON d.rel_id = r.rel_id
JOIN membership_rels m ON m.rel_id = r.rel_id
JOIN acs_objects o ON o.object_id = r.rel_id
JOIN persons p ON p.person_id = r.object_id_two
WHERE r.object_id_one = :course
ORDER BY r.rel_id
