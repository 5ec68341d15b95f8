"""The forms that one person has saved in a course, so that one which arrives again does nothing."""

from dataclasses import dataclass

from umplugin.store.typed import TypedStore

KEPT = 100


@dataclass(frozen=True)
class Receipts:
    typed: TypedStore
    course: str
    author: str

    @property
    def turn(self) -> int:
        """How many there have been. Forms carry it, so the same fields from a later page are another form."""
        query = "SELECT coalesce(max(turn), 0) FROM receipts WHERE course = ? AND author = ?"
        return self.typed.connection.execute(query, [self.course, self.author]).fetchone()[0]

    def __contains__(self, digest: str) -> bool:
        query = "SELECT 1 FROM receipts WHERE course = ? AND author = ? AND digest = ?"
        return bool(self.typed.connection.execute(query, [self.course, self.author, digest]).fetchone())

    def add(self, digest: str) -> None:
        owner, turn, execute = [self.course, self.author], self.turn + 1, self.typed.connection.execute
        execute("INSERT INTO receipts VALUES (?, ?, ?, ?)", [*owner, turn, digest])
        execute("DELETE FROM receipts WHERE course = ? AND author = ? AND turn <= ?", [*owner, turn - KEPT])
