"""The Python API.

An analysis takes its main table first and all else by keyword, and returns one data frame; `table=` picks
another of its tables. Bad input raises InputError, and too little data Unavailable.
"""
