import pytest

from tests.sources.files.made import download, logged, notes, read, roles, write


def with_log(tmp_path, table):
    people = [(7, "Ana Roca"), (8, "Bo Chen")]
    log = download(tmp_path / "logs.csv", [logged("20/03/24, 10:00", *person) for person in people])
    return read(log, write(tmp_path / "grades.csv", table))


def totals(course):
    return course.grades.loc[course.grades["name"] == "", ["user", "grade"]].to_numpy().tolist()


@pytest.mark.parametrize(
    "header",
    [
        "First name,Last name,Email address,Quiz: One (Real),Unit total (Real)",
        "First name,Surname,Email address,Quiz: One,Course total",
        "First name,Last name,Email address,Seat,Final grade",
        "Nom,Cognoms,Adreça,Qüestionari: U (Real),Total del curs (Real)",
        "Nome,Apelido,Endereço,Teste: Um (Real),Total da disciplina (Real)",
    ],
)
def test_the_total_under_other_names(tmp_path, header):
    course = with_log(tmp_path, f"{header}\nAna,Roca,a@example.org,1,60\nBo,Chen,b@example.org,2,70\n")
    assert totals(course) == [["7", 60], ["8", 70]]


def test_another_item_is_not_taken_for_the_total(tmp_path):
    assert totals(with_log(tmp_path, "First name,Last name,Effort (Real)\nAna,Roca,1\nBo,Chen,2\n")) == []


def test_suspended_students_are_not_scored(tmp_path):
    table = "First name,Last name,Suspended,Course total (Real)\nAna,Roca,,60\nBo,Chen,Yes,5\n"
    assert roles(with_log(tmp_path, table)) == {"7": "student", "8": "other"}


@pytest.mark.parametrize("table", ["Name,Grade\nAna Roca,60\n", "First name,Last name,Grade\nAna,Roca,60\n"])
def test_a_typed_table_need_not_list_everyone(tmp_path, table):
    course = with_log(tmp_path, table)
    assert (totals(course), list(course.students)) == ([["7", 60]], ["7", "8"])
    assert "left out" not in notes(course)
