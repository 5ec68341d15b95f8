import pytest

from umplugin.core.errors import InputError
from umplugin.settings.load import load_settings


def test_each_layer_overrides_the_one_before(tmp_path, monkeypatch):
    file = tmp_path / "umplugin.toml"
    file.write_text('seed = 1\nstore = "data"\n[pages]\nrows = 5\nstale_hours = 2\n', encoding="utf-8-sig")
    monkeypatch.setenv("UMPLUGIN_PAGES__ROWS", "6")
    monkeypatch.setenv("UMPLUGIN_SEED", "2")
    settings = load_settings(file, {"seed": "3", "timezone": "europe/madrid", "paths.Week 1.2": "a ; b"})
    assert (settings.seed, settings.pages.rows, settings.pages.stale_hours) == (3, 6, 2)
    assert (settings.store, settings.timezone) == (tmp_path / "data", "Europe/Madrid")
    assert settings.paths == {"Week 1.2": "a ; b"}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"moodle.prefx": "m_"}, "did you mean moodle.prefix"),
        ({"modle.prefix": "m_"}, "no setting modle.prefix; did you mean moodle.prefix"),
        ({"sessions.gap_minutes": "soon"}, "sessions.gap_minutes is not valid"),
        ({"timezone": "Madrid"}, "not a time zone"),
        ({"pages.min_class": "3"}, "greater than or equal to 10"),
    ],
)
def test_a_bad_setting_is_named(overrides, message):
    with pytest.raises(InputError, match=message):
        load_settings(None, overrides)


def test_a_bad_file_is_named(tmp_path):
    with pytest.raises(InputError, match="Cannot read the settings file"):
        load_settings(tmp_path / "absent.toml")
    (tmp_path / "bad.toml").write_text("seed = = 1")
    with pytest.raises(InputError, match="line 1"):
        load_settings(tmp_path / "bad.toml")


@pytest.mark.parametrize(
    ("key", "cure"),
    [("moodle.secret", "above the first"), ("moodle.gap_minutes", "did you mean sessions.gap_minutes")],
)
def test_a_setting_in_the_wrong_section_is_told_its_place(key, cure):
    with pytest.raises(InputError, match=cure):
        load_settings(overrides={key: "1"})
