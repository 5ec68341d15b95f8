SELECT instanceid AS category, id AS contextid FROM {context} WHERE contextlevel = 40
