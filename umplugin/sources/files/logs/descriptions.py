"""Understands the Description column, which is in English whatever the downloader's language."""

import re
from dataclasses import dataclass

from umplugin.sources.files.shapes import place

_SUBJECT = re.compile(r"(?:the )?user (?:with )?(?:the )?(?:id )?'?(-?)(0)'? (?:has |have )?")
_OTHER_USER = re.compile(r".*\buser with (?:the )?id '?(0)", re.DOTALL)
_MODULE = re.compile(r".*\bcourse module (?:with )?(?:the )?id '?(0)", re.DOTALL)
_KIND = re.compile(r"(?:viewed|created|updated|deleted) the '(\w+)' activity with")
_COURSE = re.compile(r"viewed the (?:section number '0' of the )?course with id '(0)")

# How each event's sentence goes on after its subject. A group marks the object's id; the first match wins.
_SENTENCES = {
    "block_umplugin/any": r".{0,40}\blearning analytics\b",
    "core/course_viewed": r"viewed the (?:section number '0' of the )?course with",
    "core/course_overview_viewed": r"viewed the course activity overview",
    "core/section_viewed": r"viewed the section with",
    "core/course_resources_list_viewed": r"viewed the list of resources",
    "mod_*/course_module_viewed": r"viewed the '\w+' activity",
    "core/course_module_created": r"created the '\w+' activity",
    "core/course_module_updated": r"updated the '\w+' activity",
    "core/course_module_deleted": r"deleted the '\w+' activity",
    "mod_book/chapter_viewed": r"viewed the chapter with id '(0)",
    "booktool_print/chapter_printed": r"printed the chapter with id '(0)",
    "booktool_print/book_printed": r"printed the book",
    "mod_folder/all_files_downloaded": r"downloaded a zip archive",
    "mod_forum/discussion_viewed": r"viewed the discussion",
    "mod_forum/discussion_created": r"created the discussion with id '(0)",
    "mod_forum/post_created": r"created the post with id '(0)",
    "mod_forum/post_updated": r"(?:updated|deleted) the post|updated the discussion",
    "mod_forum/assessable_uploaded": r"posted content in",
    "mod_forum/subscription_created": r"(?:un)?subscribed the user",
    "mod_forum/course_searched": r"searched the course",
    "mod_forum/discussion_moved": r"moved the discussion|(?:un)?pinned the discussion",
    "mod_forum/user_report_viewed": r"viewed the user report for the user .* viewing mode",
    "mod_quiz/attempt_preview_started": r"had their attempt with id '0' previewed",
    "mod_quiz/attempt_reviewed": r"reviewed quiz attempt|had their attempt with id '0' reviewed",
    "mod_quiz/attempt_graded": r"the attempt with id 0 .* had automatic grading",
    "mod_quiz/attempt_abandoned": r"had their attempt",
    "mod_quiz/attempt_started": r"started the attempt",
    "mod_quiz/attempt_submitted": r"submitted the attempt",
    "mod_quiz/attempt_viewed": r"viewed (?:page '0' of |the summary for )?the attempt",
    "mod_quiz/attempt_updated": r"updated responses on|is working on page",
    "mod_quiz/question_manually_graded": r"manually graded",
    "mod_quiz/report_viewed": r"viewed the report '\w+' for the quiz",
    "mod_quiz/edit_page_viewed": r"viewed the edit page for the quiz",
    "mod_assign/assessable_submitted": r"submitted the submission",
    "mod_assign/statement_accepted": r"accepted the statement",
    "mod_assign/feedback_viewed": r"viewed the feedback for",
    "mod_assign/submission_graded": r"graded the submission",
    "mod_assign/grading_table_viewed": r"viewed the grading (?:table|form)",
    "mod_assign/all_submissions_downloaded": r"downloaded all the submissions",
    "mod_assign/identities_revealed": r"revealed identities",
    "mod_assign/extension_granted": r"granted an extension",
    "mod_assign/submission_viewed": r"viewed .* for the assignment with",
    "assignsubmission_file/assessable_uploaded": r"uploaded .*the submission|saved an online text",
    "assignsubmission_file/submission_created": r"(?:created|updated) an? (?:file|online text) submission",
    "mod_feedback/response_submitted": r"submitted response",
    "mod_choice/answer_created": r"(?:added|deleted) the option|made the choice|updated their choice",
    "mod_workshop/submission_created": r"created the submission .* workshop",
    "mod_workshop/submission_assessed": r"assessed the submission",
    "mod_lesson/content_page_viewed": r"viewed the content page",
    "mod_lesson/question_viewed": r"(?:viewed|answered) the .* question with .* lesson",
    "mod_wiki/page_updated": r"(?:created|updated) the page .* for the wiki",
    "mod_wiki/page_viewed": r"viewed .* for the wiki",
    "mod_glossary/entry_created": r"created the glossary entry",
    "mod_glossary/entry_viewed": r"viewed the glossary entry",
    "mod_data/record_created": r"created the data record",
    "mod_chat/message_sent": r"sent a message in the chat",
    "core/comment_created": r"added (?:the|a) comment",
    "core/blog_entry_created": r"created the blog entry",
    "core/course_module_completion_updated": r"(?:updated|overrode) the completion state",
    "core/course_completed": r"completed the course",
    "core/badge_awarded": r"been awarded the badge",
    "core/tag_added": r"added the tag",
    "core/user_graded": r"updated the grade with",
    "core/grade_item_updated": r"\w+ a grade item",
    "gradereport_user/grade_report_viewed": r"viewed the (?:user|overview) report in the gradebook",
    "core/course_user_report_viewed": r"viewed the user report for the course",
    "gradereport_grader/grade_report_viewed": r"viewed the grader report",
    "core/user_list_viewed": r"viewed the list of users",
    "core/user_profile_viewed": r"viewed the profile",
    "core/role_assigned": r"assigned the role with id '(0)",
    "core/role_unassigned": r"unassigned the role",
    "core/user_enrolment_created": r"enrolled the user",
    "core/user_enrolment_updated": r"updated the enrolment",
    "core/user_enrolment_deleted": r"unenrolled the user",
    "core/user_loggedinas": r"logged in as",
    "core/enrol_instance_updated": r"\w+ the instance of enrolment",
    "core/course_section_updated": r"(?:updated|deleted) section number",
    "core/course_updated": r"(?:created|updated) the course with|restored (?:old )?course",
    "core/course_reset_started": r"started the reset",
    "core/course_reset_ended": r"the reset of the course",
    "report_log/report_viewed": r"viewed the (?:live log|log|course participation) report",
    "mod_*/page_viewed": r"viewed .*course module",
}
_PATTERNS = {event: re.compile(sentence) for event, sentence in _SENTENCES.items()}
# Their subject is the person concerned, who need not be the one who acted.
_ABOUT_SUBJECT = ("attempt_started", "attempt_submitted", "attempt_abandoned", "_completed", "_awarded")


@dataclass(frozen=True)
class Description:
    """The numbers are places among the sentence's numbers, or -1."""

    event: str = ""
    kind: str = ""
    user: int = -1
    # Whether `user` is surely the one who acted.
    sure: bool = False
    # Whether Moodle's versions differ on which of the two ids is the one who acted.
    either_way: bool = False
    related: int = -1
    module: int = -1
    object: int = -1
    course: int = -1


def understand(wording: str) -> Description:
    wording = " ".join(wording[:500].replace("’", "'").replace("‘", "'").lower().split())
    subject = _SUBJECT.match(wording)
    start = subject.end() if subject else 0
    matches = ((event, pattern.match(wording, start)) for event, pattern in _PATTERNS.items())
    event, match = next(((event, match) for event, match in matches if match), ("", None))
    # The system is user -1.
    user = place(subject, 2) if subject and not subject[1] else -1
    related = place(_OTHER_USER.match(wording, start))
    if either_way := wording.startswith("had their attempt", start) and related >= 0:
        user, related = related, user
    kind = _KIND.match(wording, start)
    return Description(
        event=event,
        kind=kind[1].replace("h0p", "h5p") if kind else "",
        user=user,
        sure=bool(subject) and not event.endswith(_ABOUT_SUBJECT),
        either_way=either_way,
        related=related,
        module=place(_MODULE.match(wording)),
        object=place(match) if match and match.re.groups else -1,
        course=place(_COURSE.match(wording, start)),
    )
