from click.testing import CliRunner

from umplugin.cli import cli
from umplugin.core.errors import InputError


def shown(*arguments):
    return CliRunner().invoke(cli, ["settings", *arguments])


def test_a_setting_comes_with_its_meaning_and_the_value_in_force():
    assert shown("GAP_minutes", "--set", "sessions.gap_minutes=20").output.splitlines() == [
        "sessions.gap_minutes = 20.0",
        "    A longer pause than this ends a session.",
    ]


def test_no_secret_is_shown():
    keys = ("source", "secret", "moodle.password", "moodle.log_url")
    output = shown(*(f"--set={key}=mysql://me:opensesame@db/moodle" for key in (*keys, "moodle.url"))).output
    assert "opensesame" not in output
    assert all(f"{key} = (hidden)" in output for key in keys)


def test_a_text_in_no_key_is_an_error():
    assert isinstance(shown("colour").exception, InputError)
