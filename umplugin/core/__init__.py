"""What every layer shares: the Course, time, phrases, errors, and what a feature declares itself with."""
