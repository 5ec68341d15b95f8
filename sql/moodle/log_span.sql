SELECT (SELECT MIN(id) FROM {logstore_standard_log}), (SELECT MAX(id) FROM {logstore_standard_log})
