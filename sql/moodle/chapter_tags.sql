SELECT b.course, c.id AS chapter, t.rawname
FROM {book} b
JOIN {book_chapters} c ON c.bookid = b.id
JOIN {tag_instance} i ON i.component = 'mod_book' AND i.itemtype = 'book_chapters' AND i.itemid = c.id
JOIN {tag} t ON t.id = i.tagid
WHERE b.course IN (:courses)
