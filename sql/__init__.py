"""The queries sent to each LMS, one a file."""
