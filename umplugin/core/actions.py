"""The kinds of action that a source may recognise. A plain table keeps its own words instead."""

from umplugin.core.phrases import N_

# Each label fits "more often ___" and "after ___".
LABELS = {
    "view_course": N_("opening the course page"),
    "read": N_("reading material"),
    "download": N_("opening files"),
    "follow_link": N_("following links"),
    "print": N_("printing"),
    "view_forum": N_("browsing forums"),
    "read_thread": N_("reading discussions"),
    "start_thread": N_("starting discussions"),
    "reply": N_("replying in forums"),
    "edit_post": N_("editing posts"),
    "view_quiz": N_("looking at quizzes"),
    "attempt_quiz": N_("answering quizzes"),
    "submit_quiz": N_("finishing quizzes"),
    "review_quiz": N_("reviewing quiz results"),
    "view_assignment": N_("looking at assignments"),
    "submit": N_("handing in work"),
    "view_feedback": N_("reading feedback"),
    "check_grades": N_("checking grades"),
    "contribute": N_("adding notes or entries"),
    "view_people": N_("looking at classmates' profiles"),
    "search": N_("searching"),
    "view_activity": N_("opening other activities"),
    "other": N_("doing other things"),
}
