<?php
/**
 * Loads the script that sends reading signals.
 *
 * @package block_umplugin
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

/**
 * Adds signals.js to pages and books, for students, where an administrator has turned it on.
 */
final class footer {
    /**
     * The callback for core's before_footer_html_generation hook.
     */
    public static function add_script(\core\hook\output\before_footer_html_generation $hook): void {
        $hook->add_html(self::script());
    }

    /**
     * The script element, or '' where no signals are to be sent.
     */
    public static function script(): string {
        global $PAGE;
        if (
            !in_array($PAGE->pagetype, ['mod-page-view', 'mod-book-view']) || !$PAGE->cm
            || !get_config('block_umplugin', 'signals') || \core\session\manager::is_loggedinas()
            || is_role_switched($PAGE->course->id) || viewer::is_frozen($PAGE->context)
            || viewer::role($PAGE->course) !== 'student'
        ) {
            return '';
        }
        $version = get_config('block_umplugin', 'version');
        return \html_writer::tag('script', '', [
            'defer' => 'defer',
            'src' => (new \moodle_url('/blocks/umplugin/signals.js', ['v' => $version]))->out(false),
            'data-endpoint' => (new \moodle_url('/blocks/umplugin/signals.php'))->out(false),
            'data-sesskey' => sesskey(),
            'data-cmid' => $PAGE->cm->id,
        ]);
    }
}
