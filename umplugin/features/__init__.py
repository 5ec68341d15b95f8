"""One folder for each question that a user asks. `core.catalogue` says what a folder may declare."""

FEATURES = (
    "roster",
    "activity",
    "work",
    "collaboration",
    "routes",
    "reading",
    "differences",
    "habits",
    "attention",
    "contact",
    "students",
    "open_model",
    "campus",
)
