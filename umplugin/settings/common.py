"""Settings of a run, of the service, and of what several analyses or pages share."""

from umplugin.core.section import Amount, Count, Positive, Section, Share, setting


class RunSettings(Section):
    analyses: list[str] = setting([], "The analyses to run, with those they need; empty for all.")
    workers: Count = setting(2, "Courses analysed at once, each in a process of its own.")
    scheduler: str = setting("", "Address of a Dask scheduler whose workers analyse the courses.")
    minutes: Amount = setting(
        0, "Start no course after this long, and leave the rest to the next run; 0 for no limit."
    )
    outages: Count = setting(
        3, "Courses in a row that find the database unreachable before the run gives up."
    )
    purge_share: Share = setting(0.2, "Share of the store's people or courses that a run may purge unasked.")
    keep_days: Amount = setting(
        0, "Remove a course, typed entries too, this long after its last activity; 0 for never."
    )
    keep_unchosen_days: Amount = setting(
        30, "How long results stay once the settings no longer choose their course."
    )
    keep_missing_days: Amount = setting(
        30, "How long typed entries stay once the LMS no longer has their course."
    )
    same_course_share: Share = setting(
        0.5,
        "Share of people and activities that files must have in common with a "
        "stored course to count as a newer copy of it.",
    )


class ServeSettings(Section):
    host: str = setting(
        "127.0.0.1",
        "Address to listen on. The service speaks plain HTTP: put TLS in front of any other.",
        min_length=1,
    )
    port: int = setting(8642, "Port to listen on; 0 takes a free one.", ge=0, le=65535)
    threads: Count = setting(
        4, "Threads that are kept free for pages, whatever downloads and forms wait for."
    )
    max_connections: Count = setting(500, "Open connections; more wait to be accepted.")
    max_body_bytes: Count = setting(256 * 1024, "Largest form that is accepted.")
    reads_per_minute: Count = setting(6000, "Pages that one person may request in a minute.")
    downloads_per_minute: Count = setting(300, "Downloads that one person may request in a minute.")
    writes_per_minute: Count = setting(600, "Forms that one person may send in a minute.")


class OutcomeSettings(Section):
    item: str = setting("", "Name of the grade item that measures doing well; empty for the total.")


class PageSettings(Section):
    language: str = setting("en", "Language of static pages and exports: en or es.")
    min_class: int = setting(10, "Fewest students behind a class figure that a student sees.", ge=10)
    rows: Count = setting(100, "Rows on one page of a table.")
    stale_hours: Positive = setting(36, "Age at which a page says that its results are old.")
