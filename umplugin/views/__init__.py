"""Stored results turned into pages and downloads for one viewer."""
