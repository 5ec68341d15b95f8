"""The HTTP service that the Moodle block calls."""
