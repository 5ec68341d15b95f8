"""Where a student stands: the table of them all, and the timeline for a meeting."""
