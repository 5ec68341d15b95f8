"""Algorithms on arrays, ignorant of courses."""
