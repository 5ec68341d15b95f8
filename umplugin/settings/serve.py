"""Settings of the service."""

from umplugin.core.section import Count, Section, setting


class ServeSettings(Section):
    """The service."""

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
