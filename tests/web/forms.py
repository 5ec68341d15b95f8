"""Fills in a page's forms as a browser would."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class PageForm:
    name: str
    fields: dict = field(default_factory=dict)


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.select, self.area = [], None, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append(PageForm(given["action"].rpartition("/")[2] if "method" in given else ""))
        elif tag == "input" and ("checked" in given or given["type"] not in ("checkbox", "radio")):
            self.forms[-1].fields[given["name"]] = given.get("value", "")
        elif tag == "select":
            self.select = given["name"]
        elif tag == "textarea":
            self.area = given["name"]
            self.forms[-1].fields[self.area] = ""
        elif (
            tag == "option"
            and self.select
            and ("selected" in given or self.select not in self.forms[-1].fields)
        ):
            self.forms[-1].fields[self.select] = given.get("value", "")
            self.area = None if "value" in given else self.select

    def handle_data(self, text):
        if self.area:
            self.forms[-1].fields[self.area] += text

    def handle_endtag(self, tag):
        self.area = None
        self.select = None if tag == "select" else self.select


def open_form(served, viewer, path, name, **having):
    """Opens a page, and returns what sends its form with some changes. None unticks a box."""
    reader = _Reader()
    reader.feed(served.get(viewer, path).text)
    form = next(form for form in reader.forms if form.name == name and having.items() <= form.fields.items())

    def send(changes=()):
        fields = {key: value for key, value in (form.fields | dict(changes)).items() if value is not None}
        return served.post(viewer, name, fields)

    return send
