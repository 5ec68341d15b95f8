"""One module a panel: `context(view)` gives its template what it shows, or None to leave it out."""
