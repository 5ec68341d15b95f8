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
 * What Moodle vouches for about the current user in many courses at once.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

use context;
use context_course;
use context_helper;

/**
 * The claims of requests across courses. In each course they grant no more than viewer::claims() does.
 */
final class across {
    /** The Dashboard gathers work from this many of a student's courses, starting with the one visited last. */
    private const MOST_OWN_COURSES = 30;

    /**
     * For the pages about a category's courses, or the site's.
     */
    public static function manager_claims(context $within): array {
        $courses = self::courses($within);
        $paths = rollout::open(array_map(fn($course) => $course->ctxpath, $courses));
        $separate = self::separate_activities($within);
        $groups = self::own_groups();
        $alike = [];
        foreach (array_intersect_key($courses, $paths) as $id => $course) {
            context_helper::preload_from_record($course);
            $context = context_course::instance($id);
            if (!has_capability('block/umplugin:viewcourses', $context) || viewer::role_where_open($course) !== 'teacher') {
                continue;
            }
            $limited = viewer::is_limited($course, self::contexts($separate[$id] ?? [], $context));
            $rights = viewer::rights($context) + ['groups' => $limited ? [] : null];
            $key = json_encode($rights);
            $alike[$key] ??= $rights;
            $alike[$key]['courses'][] = (string) $id;
            if ($limited) {
                array_push($alike[$key]['groups'], ...($groups[$id] ?? []));
            }
        }
        return viewer::personal_claims() + [
            'course' => null,
            'role' => 'manager',
            'category' => $within->contextlevel == CONTEXT_COURSECAT ? (int) $within->instanceid : 0,
            'across' => array_values($alike),
        ];
    }

    /**
     * For the work of a student's courses that have not ended; null for someone who has none.
     */
    public static function student_claims(): ?array {
        global $USER;
        $across = [];
        foreach (enrol_get_my_courses('*', 'ul.timeaccess DESC', self::MOST_OWN_COURSES) as $course) {
            // An end date is often last year's, so a course that they still visit counts too.
            $visited = $USER->currentcourseaccess[$course->id] ?? $USER->lastcourseaccess[$course->id] ?? 0;
            $current = !$course->enddate || $course->enddate > time() || $visited > time() - 4 * WEEKSECS;
            if ($current && viewer::role($course) === 'student') {
                $claims = viewer::claims($course);
                $across[] = ['courses' => [$claims['course']], 'openable' => $claims['openable'], 'unlisted' => $claims['unlisted']];
            }
        }
        return $across ? viewer::personal_claims() + ['course' => null, 'role' => 'student', 'across' => $across] : null;
    }

    /**
     * By id, with what loads their contexts.
     */
    private static function courses(context $within): array {
        global $DB;
        $columns = context_helper::get_preload_record_columns_sql('x');
        return $DB->get_records_sql(
            "SELECT c.id, c.visible, c.category, c.groupmode, $columns
               FROM {course} c JOIN {context} x ON x.contextlevel = ? AND x.instanceid = c.id
              WHERE c.category > 0 AND x.path LIKE ?",
            [CONTEXT_COURSE, "$within->path/%"]
        );
    }

    /**
     * For each course with activities in separate groups, the ids of those contexts of theirs that override the right to all groups,
     * and 0 for the rest. Loading every course's activities would take minutes.
     */
    private static function separate_activities(context $within): array {
        global $DB;
        $rows = $DB->get_recordset_sql(
            "SELECT DISTINCT m.course, COALESCE(o.contextid, 0) AS contextid
               FROM {course_modules} m
               JOIN {course} c ON c.id = m.course
               JOIN {context} x ON x.contextlevel = :level AND x.instanceid = c.id
          LEFT JOIN (SELECT mx.instanceid, r.contextid
                       FROM {role_capabilities} r JOIN {context} mx ON mx.id = r.contextid AND mx.contextlevel = :module
                      WHERE r.capability = :capability) o ON o.instanceid = m.id
              WHERE x.path LIKE :path AND :separate = CASE WHEN c.groupmodeforce = 1 THEN c.groupmode ELSE m.groupmode END",
            [
                'level' => CONTEXT_COURSE,
                'module' => CONTEXT_MODULE,
                'capability' => 'moodle/site:accessallgroups',
                'path' => "$within->path/%",
                'separate' => SEPARATEGROUPS,
            ]
        );
        $found = [];
        foreach ($rows as $row) {
            $found[$row->course][] = $row->contextid;
        }
        $rows->close();
        return $found;
    }

    /**
     * An activity that overrides nothing has the rights of its course.
     */
    private static function contexts(array $ids, context $course): array {
        return array_map(fn($id) => $id ? context::instance_by_id($id) : $course, $ids);
    }

    /**
     * The ids of the user's groups, by course.
     */
    private static function own_groups(): array {
        global $DB, $USER;
        $courses = $DB->get_fieldset_sql(
            'SELECT DISTINCT g.courseid FROM {groups} g JOIN {groups_members} m ON m.groupid = g.id WHERE m.userid = ?',
            [$USER->id]
        );
        return array_combine($courses, array_map([viewer::class, 'groups'], $courses));
    }
}
