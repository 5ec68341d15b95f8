SELECT id FROM {user} WHERE deleted = 1
