<?php
/**
 * What Moodle vouches for about the current user.
 *
 * @package block_umplugin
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
        global $USER;
        if (!isloggedin() || isguestuser() || $course->id == SITEID || !can_access_course($course, null, '', true)) {
            return null;
        }
        // Moodle stops showing a disabled block, but goes on serving its scripts.
        if (!in_array('umplugin', \core_plugin_manager::instance()->get_enabled_plugins('block'))) {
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
        global $CFG, $USER;
        $role = self::role($course);
        if ($role === null) {
            return null;
        }
        $context = context_course::instance($course->id);
        $modules = get_fast_modinfo($course);
        $messaging = !empty($CFG->messaging) && has_capability('moodle/site:sendmessage', \context_system::instance());
        return [
            'sub' => (string) $USER->id,
            'course' => (string) $course->id,
            'role' => $role,
            'groups' => self::groups($course, $modules),
            'lang' => current_language(),
            'grades' => has_all_capabilities(['moodle/grade:viewall', 'moodle/grade:viewhidden'], $context),
            'logged_in_as' => manager::is_loggedinas(),
            'configure' => has_capability('block/umplugin:configure', $context),
            'frozen' => self::is_frozen($context),
            'full_names' => has_capability('moodle/site:viewfullnames', $context),
            'openable' => $role === 'student' ? self::openable($modules, true) : null,
            'unlisted' => $role === 'student' ? self::openable($modules, false) : [],
            'timezone' => \core_date::get_user_timezone(),
            'messaging' => $messaging,
            'sends' => $messaging && $role === 'teacher' && has_capability('moodle/course:bulkmessaging', $context),
            'wwwroot' => $CFG->wwwroot,
            'sesskey' => sesskey(),
        ];
    }

    /**
     * Whether Moodle would refuse the user any capability to write here.
     */
    public static function is_frozen(\context $context): bool {
        global $CFG;
        return !empty($CFG->contextlocking) && $context->locked && (!is_siteadmin() || !empty($CFG->contextlockappliestoadmin));
    }

    /**
     * The ids of the groups that the user is limited to, or null for no limit.
     */
    private static function groups(stdClass $course, course_modinfo $modules): ?array {
        $seesall = has_capability('moodle/site:accessallgroups', context_course::instance($course->id));
        $limited = !$seesall && $course->groupmode == SEPARATEGROUPS;
        // Results mix all activities, so one with separate groups limits the whole course.
        foreach ($modules->get_cms() as $module) {
            if (!$limited && $module->effectivegroupmode == SEPARATEGROUPS) {
                $limited = !$seesall || !has_capability('moodle/site:accessallgroups', $module->context);
            }
        }
        return $limited ? array_map('strval', array_values(groups_get_user_groups($course->id)[0])) : null;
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
