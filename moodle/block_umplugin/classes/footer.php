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
 * Loads the script that sends reading signals.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

/**
 * Adds the module signals to pages and books, for students, where an administrator has turned it on.
 */
final class footer {
    /**
     * The callback for core's before_footer_html_generation hook.
     */
    public static function add_script(): void {
        global $PAGE;
        if (
            !in_array($PAGE->pagetype, ['mod-page-view', 'mod-book-view']) || !$PAGE->cm
            || !get_config('block_umplugin', 'signals') || \core\session\manager::is_loggedinas()
            || is_role_switched($PAGE->course->id) || viewer::is_frozen($PAGE->context)
            || viewer::role($PAGE->course) !== 'student'
        ) {
            return;
        }
        $endpoint = (new \moodle_url('/blocks/umplugin/signals.php'))->out(false);
        $PAGE->requires->js_call_amd('block_umplugin/signals', 'init', [$endpoint, sesskey(), $PAGE->cm->id]);
    }
}
