SELECT b.course, c.bookid, c.pagenum, c.id, c.title, c.hidden
FROM {book} b
JOIN {book_chapters} c ON c.bookid = b.id
WHERE b.course IN (:courses)
