"""All that is read of Moodle's tables. The restricted account is made from this list."""

# Each table's columns, beside `id`.
REQUIRED = {
    "config": "name value",
    "context": "contextlevel instanceid path",
    "course": "category fullname format startdate enddate groupmode groupmodeforce defaultgroupingid lang"
    " relativedatesmode",
    "course_modules": "course module instance section added visible visibleoncoursepage groupmode groupingid"
    " completion completionexpected availability deletioninprogress",
    "course_sections": "course section name sequence visible availability",
    "enrol": "courseid status",
    "modules": "name visible",
    "role_assignments": "roleid contextid userid",
    "user": (
        "firstname lastname middlename alternatename firstnamephonetic lastnamephonetic deleted suspended"
    ),
    "user_enrolments": "enrolid userid status timestart timeend timecreated",
}
# A site may lack any of these, and a query that names a missing one has no rows.
OPTIONAL = {
    "assign": "course name allowsubmissionsfromdate duedate cutoffdate nosubmissions teamsubmissiongroupingid"
    " blindmarking revealidentities",
    "assign_overrides": "assignid userid groupid sortorder allowsubmissionsfromdate duedate cutoffdate",
    "assign_submission": "assignment userid groupid status timemodified",
    "assign_user_flags": "assignment userid extensionduedate",
    "block_instances": "blockname parentcontextid showinsubcontexts pagetypepattern",
    "book_chapters": "bookid pagenum title hidden",
    "choice": "course name timeopen timeclose",
    "choice_answers": "choiceid userid timemodified",
    "config_plugins": "plugin name value",
    "course_completions": "course userid timecompleted",
    "course_modules_completion": "coursemoduleid userid completionstate timemodified",
    "data": "course name timeavailablefrom timeavailableto",
    "data_records": "dataid userid timecreated",
    "feedback": "course name anonymous timeopen timeclose",
    "feedback_completed": "feedback userid timemodified anonymous_response",
    "forum": "course name type duedate cutoffdate",
    "forum_discussions": "course forum firstpost groupid timestart timeend",
    "forum_posts": "discussion parent userid created deleted privatereplyto",
    "grade_grades": "itemid userid finalgrade rawgrademin rawgrademax timemodified hidden excluded",
    "grade_items": (
        "courseid itemtype itemname itemmodule iteminstance itemnumber gradetype grademin grademax"
        " calculation hidden"
    ),
    "groupings": "courseid name",
    "groupings_groups": "groupingid groupid",
    "groups": "courseid name",
    "groups_members": "groupid userid",
    "lesson": "course name available deadline",
    "lesson_overrides": "lessonid userid groupid available deadline",
    "lesson_timer": "lessonid userid lessontime completed",
    "logstore_standard_log": "eventname contextlevel contextinstanceid objectid userid courseid anonymous"
    " timecreated origin realuserid",
    "quiz": "course name timeopen timeclose sumgrades",
    "quiz_attempts": "quiz userid preview state timefinish sumgrades",
    "quiz_overrides": "quiz userid groupid timeopen timeclose",
    "role": "archetype",
    "role_capabilities": "contextid roleid capability permission",
    "scorm": "course name timeopen timeclose",
    "tag": "rawname",
    "tag_instance": "tagid component itemtype itemid",
    "user_lastaccess": "courseid userid timeaccess",
    "workshop": (
        "course name phase latesubmissions submissionstart submissionend assessmentstart assessmentend"
    ),
    "workshop_submissions": "workshopid authorid example timecreated",
}
# Of user. Read, like custom fields, only for a course whose restrictions ask about them.
PROFILE_FIELDS = "firstname lastname email city country idnumber institution department phone1 phone2 address"
ACTIVITY_COLUMNS = "course name"
# Of course_sections, on a site that has subsections.
SUBSECTION_COLUMNS = "component itemid"
# Of groups, from Moodle 4.2.
GROUP_PRIVACY_COLUMNS = "visibility participation"
# Read only with the relational index.
MESSAGE_COLUMNS = {"forum_posts": "message modified"}

# What the restricted account reads only through routines: tables with secrets or anonymous answers, and
# who made a log row.
GUARDED_TABLES = ("config", "config_plugins", "feedback_completed")
GUARDED_COLUMNS = {"logstore_standard_log": "userid realuserid origin"}
ACCOUNT = "umplugin"
# Added to the name of Moodle's database, it names the one that holds those routines on MariaDB and MySQL.
ROUTINES_SUFFIX = "_umplugin"

MOODLE_3_9, MOODLE_4_2 = 2020061500, 2023042400

CONFIG_NAMES = (
    "alternativefullnameformat",
    "defaultuserroleid",
    "enableavailability",
    "forcefirstname",
    "forcelastname",
    "fullnamedisplay",
    "gradebookroles",
    "lang",
    "release",
    "siteadmins",
    "siteguest",
    "siteidentifier",
    "timezone",
    "version",
)
