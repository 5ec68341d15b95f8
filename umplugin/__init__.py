"""Learning analytics for Moodle."""
