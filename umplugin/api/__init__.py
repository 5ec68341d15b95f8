"""The Python API, on plain data frames."""
