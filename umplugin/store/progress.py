"""What runs remember of a course, to decide what the next one must do."""

from dataclasses import dataclass

# Keys of the store's state.
CHOSEN_COURSES = "chosen courses"
LAST_RUN = "last run"


@dataclass(frozen=True)
class Progress:
    # A digest of all that the results depend on; "" where there are none.
    signature: str = ""
    # When a run last tried the course, and when one last found or made its results current.
    tried: float = 0
    checked: float = 0
    # Why the last try failed.
    error: str = ""
    # The times of the first and last event or post by a student; 0 for none.
    first_activity: int = 0
    last_activity: int = 0
    # The as-of time from which the clocked results are no longer right.
    clocked_until: int = 0
    # The time of anybody's last event, post or hand-in.
    last_deed: int = 0
    # Whether it has no results because it is past the retention period.
    expired: bool = False
