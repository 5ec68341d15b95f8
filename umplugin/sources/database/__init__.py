"""Read-only access to an LMS's database."""
