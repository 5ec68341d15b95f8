SELECT id FROM {role} WHERE archetype IN ('manager', 'editingteacher', 'teacher') ORDER BY id
