-- The body of a routine. One text is quick to fetch through any driver; the count shows if it was cut short.
SELECT COUNT(*), :joined FROM {logstore_standard_log}
