SELECT id, name, visible FROM {modules} ORDER BY id
