"""Export and erasure of what the store holds about a person."""
