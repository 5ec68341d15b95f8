"""What the courses of a simulated site share: configuration, roles, tags and accounts."""
# ruff: noqa: SIM905

import numpy as np

from umplugin.demo.rows import Rows
from umplugin.demo.syllabus import LEVELS, START, TIMEZONE, TOPICS

SITE_IDENTIFIER = "umplugin-invented-site"
SYSTEM_CONTEXT = 1


def _numbered(*names: str) -> dict[str, int]:
    return {name: number for number, name in enumerate(names, 1)}


ROLES = _numbered("manager", "coursecreator", "editingteacher", "teacher", "student", "guest", "user")
MODULES = _numbered(*"assign book feedback forum label page quiz resource url".split())
TAGS = _numbered(*TOPICS, *LEVELS)

_CONFIG = {
    "siteidentifier": SITE_IDENTIFIER,
    "version": "2024100706",
    "release": "4.5.6 (Build: 20250811)",
    "branch": "405",
    "siteguest": "1",
    "siteadmins": "2",
    "gradebookroles": str(ROLES["student"]),
    "defaultuserroleid": str(ROLES["user"]),
    "timezone": TIMEZONE,
    "forcetimezone": "99",
    "lang": "en",
    "calendar_startwday": "1",
    "enableavailability": "1",
    "enrol_plugins_enabled": "manual,guest,self,cohort",
}
_CAPABILITIES = {
    "moodle/site:accessallgroups": "manager editingteacher",
    "moodle/course:manageactivities": "manager editingteacher",
    "moodle/grade:viewall": "manager editingteacher teacher",
}
_FIRST_NAMES = (
    "Ada Amir Ana Björn Chen Chloé Dara Diego Elif Emeka Farah Finn Grace Hana Hugo Imani Iñaki "
    "Ivan Jia Jonas Kai Kavya Lars Leila Luca Maja Mateo Mei Nadia Noah Olga Omar Priya Rafael "
    "Rosa Sami Sofia Tariq Thandi Uma Viktor Yara Yusuf"
).split()
# Each says "invented" or "example" in some language.
_LAST_NAMES = (
    "Example Sample Madeup Fictional Inventado Ejemplo Erfunden Beispiel Fictif Exemple Esempio "
    "Fictício Verzonnen Przykład Örnek Imaginary Notreal"
).split()
_AWKWARD_NAMES = (
    ("Zoë", "O'Pretend"),
    ('Max "Mo"', "Sample & <Example>"),
    ("=Eve", "Madeup"),
    ("Sol 🌞", "Inventado"),
    ("明", "虚构 (Fictional)"),
    ("María de los Ángeles", "Ejemplo-Inventado de la Muestra"),
    ("Alex", "Example"),
    ("Alex", "Example"),
)


def add_campus(rows: Rows) -> tuple[int, str]:
    """Add the site's own rows, and return the id and context path of its one category."""
    for name, value in _CONFIG.items():
        rows.add("config", name=name, value=value)
    rows.add("config_plugins", plugin="tool_log", name="enabled_stores", value="logstore_standard")
    rows.add("config_plugins", plugin="logstore_standard", name="loglifetime", value="0")
    for name, number in ROLES.items():
        rows.add("role", shortname=name, archetype=name, sortorder=number)
    for name in MODULES:
        rows.add("modules", name=name)
    for name in TAGS:
        rows.add("tag", name=name.lower(), rawname=name)
    for capability, roles in _CAPABILITIES.items():
        for role in roles.split():
            rows.add("role_capabilities", contextid=SYSTEM_CONTEXT, roleid=ROLES[role], capability=capability)
    rows.add("user", username="guest", firstname="Guest user", lastname=" ")
    rows.add("user", username="admin", firstname="Admin", lastname="Example")
    _, system_path = rows.add_context(10, 0, "")
    front_page = rows.add("course", fullname="Invented University", shortname="IU", format="site")
    rows.add_context(50, front_page, system_path)
    category = rows.add("course_categories", name="Invented Faculty", path="/1")
    return category, rows.add_context(40, category, system_path)[1]


def add_accounts(rows: Rows, count: int, awkward: bool = False) -> np.ndarray:
    ids = rows.next_id("user") + np.arange(count)
    # The two lists' lengths share no factor, so every pair comes up before any repeats.
    first = np.array(_FIRST_NAMES, object)[ids * 7 % len(_FIRST_NAMES)]
    last = np.array(_LAST_NAMES, object)[ids % len(_LAST_NAMES)]
    if awkward:
        for position, name in zip(range(2, count, 5), _AWKWARD_NAMES, strict=False):
            first[position], last[position] = name
    username = np.char.add("invented", ids.astype(str))
    return rows.add_many(
        "user",
        count,
        auth="manual",
        username=username,
        firstname=first,
        lastname=last,
        email=np.char.add(username, "@example.invalid"),
        lang="en",
        timezone="99",
        timecreated=START,
    )
