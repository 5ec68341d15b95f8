import re

from tests.served import text_of
from tests.work.test_pages import rows


def test_teams_in_trouble_and_the_least_active_come_first_and_the_block_names_them(served):
    teams = {row["name"]: row for row in rows(served, "teams")}
    shown = re.findall(r"<h3>(.*?)</h3>", served.get("teacher", "collaboration").text.split("</section>")[0])
    keys = [
        (
            "True" not in (team["silent"], team["quiet"], team["lopsided"]),
            int(team["n_msg"]) / int(team["students"]),
        )
        for team in map(teams.get, shown)
    ]
    assert keys == sorted(keys) and len(keys) == len(teams) and not keys[0][0]
    assert f'group={teams[shown[0]]["team"]}">{shown[0]}</a>' in served.get("teacher", "portlet").text


def test_a_students_page_gives_their_share_of_the_teams_posts(served):
    team = rows(served, "teams")[0]
    members = [row["user"] for row in rows(served, "members") if row["group"] == team["team"]]
    texts = [
        text_of(served.get("teacher", f"students/{user}").text) for user in members if user in served.students
    ]
    assert sum(int(re.search(r"wrote (\d+) of the team's", text)[1]) for text in texts) == int(team["n_msg"])


def test_a_tutors_network_counts_the_ties_that_it_leaves_out_and_loses_nobody(served):
    seen = {row["user"] for row in rows(served, "positions", "tutor")}
    crossing = sum((row["sender"] in seen) != (row["receiver"] in seen) for row in rows(served, "replies"))
    panel = re.search('(?s)id="um-network".*?</section>', served.get("tutor", "collaboration").text)[0]
    assert f"{crossing} connections with people outside" in panel
    assert all(served.names[user] in text_of(panel) for user in served.tutored)


def test_a_download_has_names_and_its_group_in_the_file_name(served):
    names = {row["user"]: row["name"] for row in rows(served, "people")}
    assert all(row["sender_name"] == names[row["sender"]] for row in rows(served, "replies"))
    response = served.get("teacher", f"export/path_students?group={served.groups[0]}")
    assert "user_name" in response.text and "path_students-Team" in response.headers["Content-Disposition"]
