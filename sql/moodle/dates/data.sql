SELECT course, id, timeavailablefrom AS opens, timeavailableto AS due, timeavailableto AS closes
FROM {data} WHERE course IN (:courses)
