import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tests.support import umplugin
from umplugin.cli import cli
from umplugin.core.errors import InputError
from umplugin.mining.sequences.spmf import read_sequences

SEQUENCES = "1 -1 20 -1 3 -1 -2\n1 -1 3 -1 -2\n20 -1 1 -1 3 -1 -2\n"


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *options, owners=None):
        (tmp_path / "in.txt").write_bytes(text.encode())
        if owners is not None:
            (tmp_path / "owners.txt").write_bytes(owners.encode())
            options += ("--owners", "owners.txt")
        result = CliRunner().invoke(cli, ["mine", "in.txt", *options], catch_exceptions=False)
        return sorted(result.stdout.splitlines())

    return run


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", ["1 -1 #SUP: 3", "1 -1 3 -1 #SUP: 3", "20 -1 #SUP: 2", "20 -1 3 -1 #SUP: 2", "3 -1 #SUP: 3"]),
        ("--kind closed", ["1 -1 3 -1 #SUP: 3", "20 -1 3 -1 #SUP: 2"]),
        ("--kind maximal --max-gap 0", ["1 -1 3 -1 #SUP: 2", "20 -1 #SUP: 2"]),
        ("--max-length 1", ["1 -1 #SUP: 3", "20 -1 #SUP: 2", "3 -1 #SUP: 3"]),
    ],
)
def test_patterns_in_spmf_format(mine, options, expected):
    assert mine(SEQUENCES, "--min-count", "2", *options.split()) == expected


def test_owners_count_once_wherever_their_sequences_stand(mine):
    found = mine(
        SEQUENCES, "--min-count", "2", "--kind", "maximal", owners="\ufeffana\r\nJo Li\r\nana\r\n\r\n"
    )
    assert found == ["1 -1 3 -1 #SUP: 2"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SEQUENCES.replace("\n", "\r\n"),
        SEQUENCES.replace("\n", "\r").replace(" ", " \t").rstrip(),
        "@CONVERTED_FROM_TEXT\n@ITEM=1=café\n# a note\n\n" + SEQUENCES + "% the end",
        SEQUENCES.replace("-1 -2", "-2"),
    ],
)
def test_files_as_people_save_them(mine, text):
    assert mine(text, "--min-count", "1") == mine(SEQUENCES, "--min-count", "1")


def test_an_empty_file_has_no_patterns(mine):
    assert mine("", "--min-count", "1") == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 2 -1 -2", "two items in one step"),
        ("1 -1 2 -1", "does not end with -2"),
        ("a -1 -2", "something other than items"),
        ("1.5 -1 -2", "something other than items"),
        ("1 -3 -2", "something other than items"),
        ("1\0 -1 -2", "something other than items"),
        ("9" * 19 + " -1 -2", "18 digits"),
    ],
)
def test_a_bad_line_is_named(mine, line, cause):
    with pytest.raises(InputError, match=f"Line 4 of in.txt .*{cause}"):
        mine(f"{SEQUENCES}{line}\n{SEQUENCES}", "--min-count", "1")


def test_owners_must_match_the_sequences(mine):
    with pytest.raises(InputError, match="2 owners for 3 sequences"):
        mine(SEQUENCES, "--min-count", "1", owners="a\nb\n")


@given(st.lists(st.lists(st.integers(0, 10**18 - 1), max_size=4).map(tuple), max_size=4))
def test_reads_what_was_written(tmp_path, sequences):
    file = tmp_path / "in.txt"
    file.write_text("".join("".join(f"{item} -1 " for item in row) + "-2\n" for row in sequences))
    assert read_sequences(file).tuples() == sequences


def test_over_budget_is_one_sentence_and_no_output(tmp_path):
    (tmp_path / "in.txt").write_text(SEQUENCES)
    result = umplugin("mine", "in.txt", "--min-count", 1, "--budget", 3, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("Error: The frequent patterns do not fit the budget of 3.")
    assert [file.name for file in tmp_path.iterdir()] == ["in.txt"]
