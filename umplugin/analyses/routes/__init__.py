"""The parts of the `patterns` and `paths` analyses."""
