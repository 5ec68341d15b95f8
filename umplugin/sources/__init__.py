"""Each kind of input, read into Courses."""
