"""Makes the block package data, for `umplugin block`. It stays out of the zip."""
