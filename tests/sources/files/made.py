"""Small invented files, and ways to compare what is read from them."""

import csv
import io

from umplugin.core.phrases import say
from umplugin.settings.load import settings_from
from umplugin.sources.files import read_courses

HEADER = "Time,User full name,Affected user,Event context,Component,Event name,Description,Origin,IP address"


def read(*paths, course=None, as_of=None, **values):
    """`files__year=2024` stands for the setting files.year."""
    settings = settings_from({key.replace("__", "."): value for key, value in values.items()})
    (found,) = read_courses(paths, settings, course=course, as_of=as_of)
    return found


def notes(course):
    return "\n".join(map(say, course.notes))


def roles(course):
    return dict(zip(course.people["user"], course.people["role"], strict=True))


def events(course, columns="user time action item echo"):
    return list(course.events[columns.split()].astype(object).fillna("").itertuples(index=False, name=None))


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def log_text(*rows):
    return as_csv([HEADER.split(","), *rows])


def write(path, content):
    """Text, or rows for a CSV file."""
    path.write_text(content if isinstance(content, str) else as_csv(content), "utf-8", newline="")
    return path


def logged(time, user, name, deed="viewed the 'page' activity with course module id '5'.", **cells):
    """One row of a Logs download."""
    row = {"affected": "-", "context": "Page: Résumé", "origin": "web"} | cells
    component = row["context"].partition(":")[0].replace("Course", "System")
    description = f"The user with id '{user}' {deed}"
    return [
        time,
        name,
        row["affected"],
        row["context"],
        component,
        "",
        description,
        row["origin"],
        "192.0.2.1",
    ]


def download(path, rows):
    return write(path, [HEADER.split(","), *rows])
