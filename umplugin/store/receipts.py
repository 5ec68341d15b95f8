"""The forms that one person has saved in a course, so that one which arrives again does nothing."""

from dataclasses import dataclass

from umplugin.store.typed import TypedStore

KEPT = 100


@dataclass(frozen=True)
class Receipts:
    typed: TypedStore
    course: str
    author: str

    def recent(self) -> list[str]:
        """The latest comes last."""
        query = "SELECT digest FROM receipts WHERE course = ? AND author = ? ORDER BY turn"
        return [digest for (digest,) in self.typed.connection.execute(query, [self.course, self.author])]

    def add(self, digest: str) -> None:
        owner, execute = [self.course, self.author], self.typed.connection.execute
        query = "SELECT coalesce(max(turn), 0) + 1 FROM receipts WHERE course = ? AND author = ?"
        (turn,) = execute(query, owner).fetchone()
        execute("INSERT INTO receipts VALUES (?, ?, ?, ?)", [*owner, turn, digest])
        execute("DELETE FROM receipts WHERE course = ? AND author = ? AND turn <= ?", [*owner, turn - KEPT])
