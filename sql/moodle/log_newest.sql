SELECT MAX(timecreated) FROM {logstore_standard_log}
