"""Settings of the service."""

from pydantic import Field

from umplugin.settings.section import Section


class ServeSettings(Section):
    """The service."""

    host: str = Field(
        "127.0.0.1",
        min_length=1,
        description="Address to listen on. The service speaks plain HTTP: put TLS in front of any other.",
    )
    port: int = Field(8642, ge=0, le=65535, description="Port to listen on; 0 takes a free one.")
    threads: int = Field(
        4, ge=1, description="Threads that are kept free for pages, whatever downloads and forms wait for."
    )
    max_connections: int = Field(500, ge=1, description="Open connections; more wait to be accepted.")
    max_body_bytes: int = Field(256 * 1024, ge=1, description="Largest form that is accepted.")
    reads_per_minute: int = Field(6000, ge=1, description="Pages that one person may request in a minute.")
    downloads_per_minute: int = Field(
        300, ge=1, description="Downloads that one person may request in a minute."
    )
    writes_per_minute: int = Field(600, ge=1, description="Forms that one person may send in a minute.")
