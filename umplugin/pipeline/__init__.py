"""From a source through the analyses into the store, for files and for a whole site."""
