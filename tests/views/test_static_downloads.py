from umplugin.pipeline.crawl import FileLinks
from umplugin.store import CourseInfo


def test_only_a_download_that_a_group_narrows_is_written_for_each_group():
    links = FileLinks(CourseInfo("2", "Course", "UTC", 0))
    files = [links.to(f"export/{table}", {"group": "5"}) for table in ("rules", "students", "teams")]
    assert files == ["tables/rules.csv", "tables/students-group-5.csv", "tables/teams-group-5.csv"]
