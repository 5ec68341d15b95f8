"""The part of Moodle's schema that a simulated site has, with Moodle's own indexes."""
# ruff: noqa: SIM905

from dataclasses import dataclass

import sqlalchemy as sa

LOG = "logstore_standard_log"

# A column is a whole number unless it says otherwise; "?" allows NULL and "=" gives a default.
_COLUMNS = {
    "config": "name:char value:text",
    "config_plugins": "plugin:char name:char value:text",
    "modules": "name:char visible=1",
    "role": "name:char shortname:char sortorder archetype:char",
    "role_assignments": "roleid contextid userid timemodified component:char itemid",
    "role_capabilities": "contextid roleid capability:char permission=1",
    "context": "contextlevel instanceid path:char? depth locked",
    "user": "auth:char confirmed=1 deleted suspended username:char password:char idnumber:char "
    "firstname:char lastname:char middlename:char? alternatename:char? firstnamephonetic:char? "
    "lastnamephonetic:char? email:char city:char country:char institution:char "
    "department:char phone1:char phone2:char "
    "address:char lang:char timezone:char timecreated timemodified",
    "course_categories": "name:char idnumber:char? parent visible=1 depth=1 path:char",
    "course": "category sortorder fullname:char shortname:char idnumber:char format:char "
    "showgrades=1 startdate enddate marker visible=1 groupmode groupmodeforce "
    "defaultgroupingid relativedatesmode lang:char timecreated timemodified cacherev",
    "course_sections": "course section name:char? sequence:text? visible=1 availability:text? "
    "component:char? itemid? timemodified",
    "course_modules": "course module instance section idnumber:char? added visible=1 "
    "visibleoncoursepage=1 groupmode groupingid completion completionexpected "
    "availability:text? deletioninprogress",
    "course_modules_completion": "coursemoduleid userid completionstate timemodified",
    "block_instances": "blockname:char parentcontextid showinsubcontexts pagetypepattern:char",
    "enrol": "enrol:char status courseid roleid timecreated timemodified",
    "user_enrolments": "status enrolid userid timestart timeend timecreated timemodified",
    "groups": "courseid idnumber:char name:char visibility participation=1 timecreated timemodified",
    "groups_members": "groupid userid timeadded",
    "groupings": "courseid name:char idnumber:char timecreated timemodified",
    "groupings_groups": "groupingid groupid timeadded",
    "tag": "tagcollid=1 name:char rawname:char",
    "tag_instance": "tagid component:char itemtype:char itemid contextid? tiuserid ordering?",
    "page": "course name:char timemodified",
    "resource": "course name:char timemodified",
    "url": "course name:char timemodified",
    "label": "course name:char timemodified",
    "book": "course name:char timemodified",
    "book_chapters": "bookid pagenum subchapter title:char hidden timemodified",
    "feedback": "course name:char anonymous=1 timeopen timeclose timemodified",
    "forum": "course type:char name:char duedate cutoffdate timemodified",
    "forum_discussions": "course forum name:char firstpost userid groupid=-1 timemodified timestart timeend",
    "forum_posts": "discussion parent userid created modified subject:char message:text "
    "deleted privatereplyto wordcount? charcount?",
    "quiz": "course name:char timeopen timeclose sumgrades:real grade:real timemodified",
    "quiz_attempts": "quiz userid attempt=1 preview state:char timestart timefinish "
    "timemodified sumgrades:real?",
    "quiz_overrides": "quiz groupid? userid? timeopen? timeclose?",
    "assign": "course name:char nosubmissions duedate allowsubmissionsfromdate cutoffdate grade "
    "teamsubmission teamsubmissiongroupingid blindmarking revealidentities timemodified",
    "assign_submission": "assignment userid timecreated timemodified status:char? groupid "
    "attemptnumber latest=1",
    "assign_overrides": "assignid groupid? userid? sortorder? allowsubmissionsfromdate? duedate? cutoffdate?",
    "assign_user_flags": "userid assignment extensionduedate",
    "grade_items": "courseid categoryid? itemname:char? itemtype:char itemmodule:char? "
    "iteminstance? itemnumber? idnumber:char? gradetype=1 grademax:real grademin:real "
    "calculation:text? "
    "gradepass:real sortorder hidden needsupdate timecreated? timemodified?",
    "grade_grades": "itemid userid rawgrade:real? rawgrademax:real=100 rawgrademin:real "
    "finalgrade:real? hidden overridden excluded timecreated? timemodified?",
    LOG: "eventname:char component:char action:char target:char objecttable:char? objectid? "
    "crud:char edulevel:tiny contextid contextlevel contextinstanceid userid courseid? "
    "relateduserid? anonymous:tiny other:text? timecreated origin:char? ip:char? realuserid?",
}

_INDEXES = {
    "role_assignments": "roleid,contextid userid,contextid,roleid contextid",
    "context": "contextlevel,instanceid instanceid path",
    "user": "deleted",
    "course": "category",
    "course_sections": "course,section",
    "course_modules": "course module instance",
    "course_modules_completion": "userid,coursemoduleid coursemoduleid",
    "block_instances": "parentcontextid blockname",
    "enrol": "courseid",
    "user_enrolments": "enrolid,userid userid",
    "groups": "courseid",
    "groups_members": "userid,groupid groupid",
    "groupings": "courseid",
    "groupings_groups": "groupingid groupid",
    "tag_instance": "component,itemtype,itemid,contextid,tiuserid,tagid tagid contextid",
    "book_chapters": "bookid",
    "forum_discussions": "course forum userid",
    "forum_posts": "discussion parent userid created privatereplyto",
    "quiz_attempts": "quiz,userid,attempt userid",
    "quiz_overrides": "quiz",
    "assign_submission": "assignment,userid,groupid,attemptnumber userid",
    "assign_overrides": "assignid",
    "assign_user_flags": "assignment userid",
    "grade_items": "courseid itemtype,itemmodule,iteminstance,courseid",
    "grade_grades": "userid,itemid itemid",
    LOG: "timecreated courseid,anonymous,timecreated "
    "userid,contextlevel,contextinstanceid,crud,edulevel,timecreated "
    "contextid userid courseid realuserid relateduserid",
} | dict.fromkeys("page resource url label book feedback forum quiz assign".split(), "course")

_WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_TYPES: dict[str, sa.types.TypeEngine] = {
    "": _WHOLE,
    "tiny": sa.SmallInteger(),
    "real": sa.Numeric(10, 5),
    "char": sa.String(255),
    "text": sa.Text(),
}


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    default: int | str | None

    @classmethod
    def parse(cls, text: str) -> "Column":
        head, _, default = text.rstrip("?").partition("=")
        name, _, kind = head.partition(":")
        if text.endswith("?"):
            return cls(name, kind, None)
        return cls(name, kind, "" if kind in ("char", "text") else int(default or 0))

    def to_sql(self) -> sa.Column:
        has_default = self.default is not None and self.kind != "text"  # MySQL allows none
        return sa.Column(
            self.name,
            _TYPES[self.kind],
            nullable=not has_default,
            server_default=str(self.default) if has_default else None,
        )


COLUMNS = {table: [Column.parse(c) for c in text.split()] for table, text in _COLUMNS.items()}


def sql_table(name: str, prefix: str) -> sa.Table:
    """A table without its indexes, which are quicker to build once the rows are in."""
    return sa.Table(
        prefix + name,
        sa.MetaData(),
        sa.Column("id", _WHOLE, primary_key=True),
        *(column.to_sql() for column in COLUMNS[name]),
        mysql_charset="utf8mb4",
        mariadb_charset="utf8mb4",
    )


def sql_indexes(name: str, table: sa.Table) -> list[sa.Index]:
    return [
        sa.Index(f"{table.name}_{number}_ix", *(table.c[column] for column in key.split(",")))
        for number, key in enumerate(_INDEXES.get(name, "").split())
    ]
