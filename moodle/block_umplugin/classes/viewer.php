<?php
// This file is part of Moodle - https://moodle.org/
//
// Moodle is free software: you can redistribute it and/or modify
// it under the terms of the GNU General Public License as published by
// the Free Software Foundation, either version 3 of the License, or
// (at your option) any later version.
//
// Moodle is distributed in the hope that it will be useful,
// but WITHOUT ANY WARRANTY; without even the implied warranty of
// MERCHANTABILITY or FITNESS FOR A PARTICULAR PURPOSE.  See the
// GNU General Public License for more details.
//
// You should have received a copy of the GNU General Public License
// along with Moodle.  If not, see <https://www.gnu.org/licenses/>.

/**
 * What Moodle vouches for about the current user.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

use context_course;
use core\session\manager;
use course_modinfo;
use stdClass;

/**
 * Turns the login, capabilities and groups into a token's claims. The service decides what they allow.
 */
final class viewer {
    /**
     * 'teacher', 'student', or null for someone who may see nothing of this course.
     */
    public static function role(stdClass $course): ?string {
        return rollout::open([context_course::instance($course->id)->path]) ? self::role_where_open($course) : null;
    }

    /**
     * The role, in a course that rollout::open() has let through.
     */
    public static function role_where_open(stdClass $course): ?string {
        global $USER;
        if (!isloggedin() || isguestuser() || $course->id == SITEID || !can_access_course($course, null, '', true)) {
            return null;
        }
        if (!self::is_enabled()) {
            return null;
        }
        // "Log in as" granted in one course opens no other. The Dashboard does not check that for us.
        if (manager::is_loggedinas()) {
            $granted = $USER->loginascontext;
            if ($granted->contextlevel == CONTEXT_COURSE && $granted->instanceid != $course->id) {
                return null;
            }
        }
        $context = context_course::instance($course->id);
        if (has_capability('block/umplugin:viewclass', $context)) {
            return 'teacher';
        }
        return has_capability('block/umplugin:viewown', $context) ? 'student' : null;
    }

    /**
     * The claims for this course, or null where role() is null.
     */
    public static function claims(stdClass $course): ?array {
        $role = self::role($course);
        if ($role === null) {
            return null;
        }
        $context = context_course::instance($course->id);
        $modules = get_fast_modinfo($course);
        $separate = array_filter($modules->get_cms(), fn($module) => $module->effectivegroupmode == SEPARATEGROUPS);
        $limited = self::is_limited($course, array_map(fn($module) => $module->context, $separate));
        $personal = self::personal_claims();
        return $personal + self::rights($context) + [
            'course' => (string) $course->id,
            'role' => $role,
            'groups' => $limited ? self::groups($course->id) : null,
            'configure' => has_capability('block/umplugin:configure', $context),
            'frozen' => self::is_frozen($context),
            'openable' => $role === 'student' ? self::openable($modules, true) : null,
            'unlisted' => $role === 'student' ? self::openable($modules, false) : [],
            'sends' => $personal['messaging'] && $role === 'teacher' && has_capability('moodle/course:bulkmessaging', $context),
        ];
    }

    /**
     * The claims that are the same in every course.
     */
    public static function personal_claims(): array {
        global $CFG, $USER;
        return [
            'sub' => (string) $USER->id,
            'lang' => current_language(),
            'logged_in_as' => manager::is_loggedinas(),
            'timezone' => \core_date::get_user_timezone(),
            'messaging' => !empty($CFG->messaging) && has_capability('moodle/site:sendmessage', \context_system::instance()),
            'wwwroot' => $CFG->wwwroot,
            'sesskey' => sesskey(),
        ];
    }

    /**
     * Whether the user gets a course's grades, and its people's full names.
     */
    public static function rights(\context $course): array {
        return [
            'grades' => has_all_capabilities(['moodle/grade:viewall', 'moodle/grade:viewhidden'], $course),
            'full_names' => has_capability('moodle/site:viewfullnames', $course),
        ];
    }

    /**
     * Moodle stops showing a disabled block, but goes on serving its scripts and calling its callbacks.
     */
    public static function is_enabled(): bool {
        return in_array('umplugin', \core_plugin_manager::instance()->get_enabled_plugins('block'));
    }

    /**
     * Whether Moodle would refuse the user any capability to write here.
     */
    public static function is_frozen(\context $context): bool {
        global $CFG;
        return !empty($CFG->contextlocking) && $context->locked && (!is_siteadmin() || !empty($CFG->contextlockappliestoadmin));
    }

    /**
     * Whether the user sees only their own groups. Results mix all activities, so one with separate groups limits the whole course.
     *
     * @param stdClass $course The course.
     * @param \context[] $separate Of its activities with separate groups.
     */
    public static function is_limited(stdClass $course, array $separate): bool {
        $contexts = $separate || $course->groupmode == SEPARATEGROUPS ? [context_course::instance($course->id), ...array_values($separate)] : [];
        return (bool) array_filter($contexts, fn($context) => !has_capability('moodle/site:accessallgroups', $context));
    }

    /**
     * The ids of the user's groups in a course.
     */
    public static function groups(int $courseid): array {
        return array_map('strval', array_values(groups_get_user_groups($courseid)[0]));
    }

    /**
     * The ids of the activities that the user can open right now, and either can or cannot find on the course page.
     */
    private static function openable(course_modinfo $modules, bool $listed): array {
        $open = array_filter(
            $modules->get_cms(),
            fn($module) => $module->uservisible && $listed === ($module->is_visible_on_course_page() && !$module->is_stealth())
        );
        return array_map('strval', array_keys($open));
    }
}
