SELECT courseid AS course, id, name FROM {groups} WHERE courseid IN (:courses)
