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
 * Lets a course's options and paths follow it into its copy.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin\task;

use backup;
use block_umplugin\service;
use core\event\course_restored;

/**
 * A block's own backup would miss the courses that do not show it, so this follows each copy or restore within the site.
 * An import or a merge leaves the course its own options.
 */
class copy extends \core\task\adhoc_task {
    /** Each gives the id and the name of a course's things, in the order in which a restore makes them. */
    private const NAMED = [
        'groupings' => 'SELECT id, name FROM {groupings} WHERE courseid = ? ORDER BY id',
        'grades' => "SELECT id, itemname FROM {grade_items} WHERE courseid = ? AND itemtype = 'manual' ORDER BY sortorder",
    ];

    /**
     * Queues the task, for someone who may see the original's analytics and change the copy's.
     */
    public static function queue_for(course_restored $event): void {
        $original = $event->other['originalcourseid'] ?? 0;
        $context = $original && $original != $event->courseid ? \context_course::instance($original, IGNORE_MISSING) : null;
        if (
            $context && service::is_configured()
            && $event->other['mode'] != backup::MODE_IMPORT
            && !in_array($event->other['target'], [backup::TARGET_CURRENT_ADDING, backup::TARGET_EXISTING_ADDING])
            && has_capability('block/umplugin:viewclass', $context, $event->userid)
            && has_capability('block/umplugin:configure', $event->get_context(), $event->userid)
        ) {
            $task = new self();
            $task->set_custom_data(self::describe($original, $event->courseid));
            \core\task\manager::queue_adhoc_task($task);
        }
    }

    /**
     * It throws while the service is away, so that Moodle tries again.
     */
    public function execute() {
        $form = http_build_query(['copy' => $this->get_custom_data_as_string()]);
        $response = service::request('POST', '/copies', service::SITE_CLAIMS, $form);
        if ($response->failed() || $response->status !== 200) {
            throw new \moodle_exception('unavailable', 'block_umplugin');
        }
    }

    /**
     * What became of each id. A restore has dropped its own list by now, so things are known by their names.
     */
    private static function describe(int $original, int $course): array {
        global $DB;
        $named = fn(string $kind) => self::paired(
            $DB->get_records_sql_menu(self::NAMED[$kind], [$original]),
            $DB->get_records_sql_menu(self::NAMED[$kind], [$course])
        );
        $items = self::paired(self::items($original), self::items($course));
        foreach ($named('grades') as $old => $new) {
            $items["grade:$old"] = "grade:$new";
        }
        return ['original' => "$original", 'course' => "$course", 'items' => (object) $items, 'groupings' => (object) $named('groupings')];
    }

    /**
     * The kind and name of each activity and chapter, by the id that the service knows it by.
     */
    private static function items(int $course): array {
        global $DB;
        $names = [];
        foreach (get_fast_modinfo($course, -1)->get_cms() as $id => $module) {
            $names[$id] = "$module->modname $module->name";
            $chapters = $module->modname === 'book'
                ? $DB->get_records_menu('book_chapters', ['bookid' => $module->instance], 'pagenum', 'id, title') : [];
            foreach ($chapters as $chapter => $title) {
                $names["$id:$chapter"] = "chapter $module->name\n$title";
            }
        }
        return $names;
    }

    /**
     * From old ids to new. Several of one name pair off in order, if the copy has as many.
     */
    private static function paired(array $old, array $new): array {
        $pairs = [];
        foreach (array_unique($old) as $name) {
            [$before, $after] = [array_keys($old, $name, true), array_keys($new, $name, true)];
            if (count($before) === count($after)) {
                $pairs += array_combine($before, array_map('strval', $after));
            }
        }
        return $pairs;
    }
}
