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
 * What all of the events share.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin\event;

/**
 * `other` has `what`: the page, table or form. Each description says "learning analytics", by which umplugin knows it in a download.
 */
abstract class base extends \core\event\base {
    /** What the user did, with %1$s for `what` and %2$d for the student. */
    protected const DEED = '';

    /** Whether it creates, reads or updates. */
    protected const CRUD = 'r';

    /**
     * At this level, no report takes it for participation.
     */
    protected function init() {
        $this->data['crud'] = static::CRUD;
        $this->data['edulevel'] = self::LEVEL_OTHER;
    }

    /**
     * The name in the Logs report.
     */
    public static function get_name() {
        return get_string('event:' . substr(strrchr(static::class, '\\'), 1), 'block_umplugin');
    }

    /**
     * The description in the Logs report.
     */
    public function get_description() {
        $deed = sprintf(static::DEED, s($this->other['what'] ?? ''), $this->relateduserid);
        $place = [CONTEXT_COURSE => 'course', CONTEXT_COURSECAT => 'category'][$this->contextlevel] ?? '';
        return "The user with id '$this->userid' $deed in the " . ($place ? "$place with id '$this->contextinstanceid'." : 'site.');
    }

    /**
     * To the student's page, or the dashboard.
     */
    public function get_url() {
        if ($this->contextlevel != CONTEXT_COURSE) {
            return new \moodle_url('/blocks/umplugin/across.php', ['category' => $this->contextinstanceid]);
        }
        $path = $this->relateduserid ? "students/$this->relateduserid" : '';
        return new \moodle_url('/blocks/umplugin/view.php', ['course' => $this->courseid, 'path' => $path]);
    }

    /**
     * A restore has no id to map in `other`.
     */
    public static function get_other_mapping() {
        return false;
    }
}
