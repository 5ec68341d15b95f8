"""What `umplugin check` prints: findings as SQL comments, then the restricted account."""

import secrets
import textwrap
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from sqlalchemy import URL

from umplugin.core.phrases import say
from umplugin.sources.database.address import describe
from umplugin.sources.moodle.account import account_sql
from umplugin.sources.moodle.schema import ACCOUNT, MESSAGE_COLUMNS, MOODLE_3_9

if TYPE_CHECKING:
    from umplugin.sources.moodle.site import MoodleSite


def report(site: "MoodleSite", account: URL | None = None) -> Iterator[str]:
    # Wrapping also keeps a line break in any value from ending the comment.
    for finding in _findings(site):
        yield from _comment(finding)
    if site.database.dialect == "sqlite":
        yield from _comment("SQLite has no accounts. The file is opened read-only.")
    elif site.queries.restricted:
        yield from _comment("This account is restricted already. For its SQL, check with Moodle's own.")
    else:
        yield from _account(site, account or account_url(site))


def _findings(site: "MoodleSite") -> Iterator[str]:
    config, database = site.facts.config, site.database
    version = ".".join(map(str, database.engine.dialect.server_version_info or ()))
    server = "MariaDB" if getattr(database.engine.dialect, "is_mariadb", False) else database.dialect
    yield f"Connection: OK, {describe(database.url)} ({server} {version}), prefix {site.queries.prefix!r}"
    yield f"Moodle: {config.get('release', 'unknown release')}"
    yield f"Courses: {len(site.course_ids())} chosen of {len(site.existing_course_ids())}"
    yield f"Time zone: {site.timezone}"
    newest = next((time for (time,) in site.log.rows("log_newest")), None)
    state = "empty"
    if newest:
        state = f"newest row {datetime.fromtimestamp(newest, ZoneInfo(site.timezone)).isoformat()}"
    store = "logstore_standard" if site.log is site.queries else "logstore_database"
    yield f"Log store: {store} is {'on' if site.facts.log_enabled else 'off'}, {state}"
    if site.facts.is_older_than(MOODLE_3_9):
        yield "Warning: this Moodle is older than 3.9, and may lack columns that are read."
    for warning in site.warnings():
        yield f"Warning: {say(warning)}"


def account_url(site: "MoodleSite") -> URL:
    """With a new password, whose ending satisfies the servers' usual policy."""
    return site.database.url.set(username=ACCOUNT, password=f"{secrets.token_hex(16)}_Um1")


def _account(site: "MoodleSite", url: URL) -> Iterator[str]:
    with_text = site.settings.preferences.relational_index
    hidden = (
        "IP addresses, password hashes, who made anonymous log rows, or the secrets in Moodle's configuration"
    )
    yield "--"
    yield from _comment(
        "Run this as the database's administrator. It makes an account that cannot write, and "
        + (
            f"cannot read {hidden}. It CAN read forum messages, since preferences.relational_index is on."
            if with_text
            else f"cannot read message text, {hidden}."
        )
        + " Run it again after an upgrade or a new kind of activity. An account that exists keeps its"
        " password and its SOURCE; to start afresh, drop it first. A new account's SOURCE is:"
    )
    yield f"--   {url.render_as_string(hide_password=False)}"
    yield from account_sql(site.queries, str(url.password), MESSAGE_COLUMNS if with_text else {})


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, 118, initial_indent="-- ", subsequent_indent="-- ", break_long_words=False)
