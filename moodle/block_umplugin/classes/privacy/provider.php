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
 * Export and erasure through Moodle's privacy API.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin\privacy;

use block_umplugin\service;
use block_umplugin\task\digest;
use context;
use core_privacy\local\metadata\collection;
use core_privacy\local\request\approved_contextlist;
use core_privacy\local\request\approved_userlist;
use core_privacy\local\request\contextlist;
use core_privacy\local\request\transform;
use core_privacy\local\request\userlist;
use core_privacy\local\request\writer;

/**
 * The block keeps one preference in Moodle; for the rest, requests go to the service. Data belongs to course contexts.
 */
class provider implements
    \core_privacy\local\metadata\provider,
    \core_privacy\local\request\core_userlist_provider,
    \core_privacy\local\request\plugin\provider,
    \core_privacy\local\request\user_preference_provider {
    /**
     * What the service holds.
     */
    public static function get_metadata(collection $collection): collection {
        $fields = [];
        foreach (['identity', 'activity', 'results', 'typed', 'history', 'signals'] as $field) {
            $fields[$field] = "privacy:metadata:service:$field";
        }
        $collection->add_subsystem_link('core_message', [], 'privacy:metadata:messages');
        $collection->add_user_preference(digest::SENT, 'privacy:metadata:digestsent');
        return $collection->add_external_location_link('umplugin', $fields, 'privacy:metadata:service');
    }

    /**
     * When a teacher last got a digest.
     */
    public static function export_user_preferences(int $userid) {
        if ($time = get_user_preferences(digest::SENT, null, $userid)) {
            $meaning = get_string('privacy:metadata:digestsent', 'block_umplugin');
            writer::export_user_preference('block_umplugin', digest::SENT, transform::datetime($time), $meaning);
        }
    }

    /**
     * The courses in which the service holds something about a user.
     */
    public static function get_contexts_for_userid(int $userid): contextlist {
        global $DB;
        $contexts = new contextlist();
        $courses = array_filter(self::ask('GET', null, "/people/$userid/courses")['courses'] ?? [], 'ctype_digit');
        if ($courses) {
            [$among, $parameters] = $DB->get_in_or_equal($courses, SQL_PARAMS_NAMED);
            $contexts->add_from_sql(
                "SELECT id FROM {context} WHERE contextlevel = :contextlevel AND instanceid $among",
                $parameters + ['contextlevel' => CONTEXT_COURSE]
            );
        }
        return $contexts;
    }

    /**
     * The users about whom the service holds something in a course.
     */
    public static function get_users_in_context(userlist $userlist) {
        $userlist->add_users(array_filter(self::ask_course('GET', $userlist->get_context(), '')['people'] ?? [], 'ctype_digit'));
    }

    /**
     * Adds all that the service holds to the user's export.
     */
    public static function export_user_data(approved_contextlist $contextlist) {
        foreach ($contextlist->get_contexts() as $context) {
            if ($held = self::ask_course('GET', $context, '/' . $contextlist->get_user()->id)) {
                writer::with_context($context)->export_data([get_string('pluginname', 'block_umplugin')], (object) $held);
            }
        }
    }

    /**
     * Erases everyone in a course.
     */
    public static function delete_data_for_all_users_in_context(context $context) {
        self::ask_course('DELETE', $context, '');
    }

    /**
     * Erases one user in some courses.
     */
    public static function delete_data_for_user(approved_contextlist $contextlist) {
        foreach ($contextlist->get_contexts() as $context) {
            self::ask_course('DELETE', $context, '/' . $contextlist->get_user()->id);
        }
    }

    /**
     * Erases some users in a course.
     */
    public static function delete_data_for_users(approved_userlist $userlist) {
        foreach ($userlist->get_userids() as $userid) {
            self::ask_course('DELETE', $userlist->get_context(), "/$userid");
        }
    }

    /**
     * A request about the people of a course. Other contexts hold nothing.
     */
    private static function ask_course(string $method, context $context, string $person): array {
        if ($context->contextlevel != CONTEXT_COURSE) {
            return [];
        }
        return self::ask($method, (string) $context->instanceid, "/courses/$context->instanceid/people$person");
    }

    /**
     * The service's JSON answer about a course, or about the whole site where that is null.
     *
     * A failure throws, so that Moodle tells the privacy officer of it.
     */
    private static function ask(string $method, ?string $course, string $path): array {
        global $USER;
        if (!service::is_configured()) {
            return [];
        }
        $response = service::request($method, $path, ['sub' => (string) $USER->id, 'course' => $course, 'role' => 'privacy']);
        if ($response->failed() || $response->status !== 200) {
            throw new \moodle_exception('privacyfailed', 'block_umplugin', '', $response->status);
        }
        return json_decode($response->body, true, 512, JSON_THROW_ON_ERROR);
    }
}
