"""What each of Moodle's log events means, for the database and for downloads alike."""

from fnmatch import fnmatchcase
from functools import cache

# Events that only accompany another, as "component/event" patterns.
_ECHOES = (
    "*/assessable_uploaded",
    "*subscription_created",
    "*subscription_deleted",
    "core/course_module_completion_updated",
    "core/course_completed",
    "core/user_graded",
    "core/grade_item_*",
    "core/badge_awarded",
    "core/tag_added",
    "assignsubmission_*/submission_*",
    "mod_assign/statement_accepted",
    "mod_quiz/attempt_autosaved",
    "mod_quiz/attempt_updated",
    "mod_quiz/attempt_graded",
)

# The first match wins.
_ACTIONS = {
    "view_course": (
        "core/course_viewed",
        "core/section_viewed",
        "core/course_resources_list_viewed",
        "core/course_overview_viewed",
    ),
    "print": ("booktool_print/*",),
    "read": (
        "mod_page/course_module_viewed",
        "mod_book/*_viewed",
        "mod_lesson/content_page_viewed",
        "mod_lesson/course_module_viewed",
        "mod_imscp/course_module_viewed",
        "mod_wiki/*_viewed",
        "mod_glossary/*_viewed",
    ),
    "download": ("mod_resource/course_module_viewed", "mod_folder/course_module_viewed", "mod_folder/all_*"),
    "follow_link": ("mod_url/course_module_viewed",),
    "view_forum": ("mod_forum/course_module_viewed",),
    "read_thread": ("mod_forum/discussion_viewed",),
    "start_thread": ("mod_forum/discussion_created",),
    "reply": ("mod_forum/post_created",),
    "edit_post": ("mod_forum/post_updated", "mod_forum/post_deleted", "mod_forum/discussion_updated"),
    "view_quiz": ("mod_quiz/course_module_viewed",),
    "attempt_quiz": (
        "mod_quiz/attempt_started",
        "mod_quiz/attempt_viewed",
        "mod_quiz/attempt_summary_viewed",
        "mod_lesson/question_*",
    ),
    "submit_quiz": ("mod_quiz/attempt_submitted",),
    "review_quiz": ("mod_quiz/attempt_reviewed",),
    "view_feedback": ("mod_assign/feedback_viewed",),
    "view_assignment": ("mod_assign/*_viewed",),
    "submit": (
        "*/assessable_submitted",
        "mod_feedback/response_submitted",
        "mod_choice/answer_*",
        "mod_workshop/submission_created",
        "mod_workshop/submission_assessed",
    ),
    "check_grades": ("gradereport_user/*", "gradereport_overview/*", "core/course_user_report_viewed"),
    "contribute": (
        "*/comment_created",
        "core/blog_entry_created",
        "mod_wiki/page_created",
        "mod_wiki/page_updated",
        "mod_glossary/entry_created",
        "mod_data/record_created",
        "mod_chat/message_sent",
    ),
    "view_people": ("core/user_list_viewed", "core/user_profile_viewed"),
    "search": ("*_searched",),
    "view_activity": ("mod_*_viewed",),
}


def _matches(event_class: str, patterns: tuple[str, ...]) -> bool:
    key = event_class.lstrip("\\").replace("\\event\\", "/")
    return any(fnmatchcase(key, pattern) for pattern in patterns)


@cache
def is_echo(event_class: str) -> bool:
    r"""Whether an event such as `\core\event\user_graded` only accompanies another."""
    return _matches(event_class, _ECHOES)


def is_audit(event_class: str) -> bool:
    """Whether it records a use of umplugin itself, which is nobody's studying."""
    return _matches(event_class, ("block_umplugin/*",))


@cache
def action_of(event_class: str) -> str:
    r"""The key of `actions.LABELS` for an event such as `\mod_forum\event\post_created`."""
    return next((action for action, patterns in _ACTIONS.items() if _matches(event_class, patterns)), "other")


def is_deed(event_class: str) -> bool:
    """Whether an event is known to take a person at the keyboard."""
    return action_of(event_class) != "other" and not is_echo(event_class)
