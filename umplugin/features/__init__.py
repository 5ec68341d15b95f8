"""One folder for each question that a user asks. `core.catalogue` says what a folder may declare."""

FEATURES = (
    "roster",
    "activity",
    "collaboration",
    "routes",
    "reading",
    "differences",
    "habits",
    "attention",
    "open_model",
)
