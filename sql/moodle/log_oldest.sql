SELECT MIN(timecreated) FROM {logstore_standard_log}
