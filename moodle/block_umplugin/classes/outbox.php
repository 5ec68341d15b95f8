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
 * Sending a teacher's messages.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

use core_message\api;
use stdClass;

/**
 * Sends the texts that the service has filled in, as the current user, and tells the service who got one.
 */
final class outbox {
    /** Seconds to wait for the same teacher's earlier batch, and to allow for this one. */
    private const TIME_LIMIT = 300;

    /**
     * Returns the service's answer to the report.
     *
     * @param stdClass $course The course.
     * @param array $claims The sender's, from viewer::claims().
     * @param array $outbox The service's answer to the form "message".
     */
    public static function send(stdClass $course, array $claims, array $outbox): response {
        global $CFG, $USER;
        require_once($CFG->dirroot . '/message/lib.php');

        if (!$claims['sends'] || $claims['logged_in_as'] || $claims['frozen']) {
            throw new \moodle_exception('nopermissions', '', '', get_string('sendmessage', 'message'));
        }
        ignore_user_abort(true);
        \core_php_time_limit::raise(2 * self::TIME_LIMIT);
        // A second click waits here, and then finds each message sent.
        $lock = \core\lock\lock_config::get_lock_factory('block_umplugin')->get_lock("outbox$USER->id", self::TIME_LIMIT);
        if (!$lock) {
            return new response(0);
        }
        $report = ['batch' => $outbox['batch'], 'template' => $outbox['template']];
        try {
            foreach ($outbox['messages'] as $message) {
                $report["to.{$message['user']}"] = (int) self::deliver($course, $claims, (int) $message['user'], $message['text']);
            }
        } finally {
            $lock->release();
        }
        return service::request('POST', "/courses/$course->id/sent", $claims, http_build_query($report, '', '&'));
    }

    /**
     * Whether the student has the message now.
     */
    private static function deliver(stdClass $course, array $claims, int $userid, string $text): bool {
        global $USER;

        $html = nl2br(htmlspecialchars($text, ENT_QUOTES | ENT_SUBSTITUTE), false);
        if (self::was_sent($userid, $html)) {
            return true;
        }
        $student = \core_user::get_user($userid);
        // The service knows enrolments and groups only as they were at its last run.
        if (
            !$student || $student->deleted || $student->suspended
            || !is_enrolled(\context_course::instance($course->id), $student, '', true)
            || ($claims['groups'] !== null && !array_filter($claims['groups'], fn($id) => groups_is_member($id, $userid)))
            || !api::can_send_message($userid, $USER->id)
        ) {
            return false;
        }
        try {
            $sent = (bool) message_post_message($USER, $student, $html, FORMAT_HTML);
        } catch (\Throwable $error) {
            debugging($error->getMessage());
            $sent = self::was_sent($userid, $html);
        }
        if ($sent) {
            event\message_sent::create(['context' => \context_course::instance($course->id), 'relateduserid' => $userid])->trigger();
        }
        return $sent;
    }

    /**
     * Whether the student got these very words from the current user within a day. Moodle's own record says so,
     * which holds however an earlier try ended.
     */
    private static function was_sent(int $userid, string $html): bool {
        global $DB, $USER;

        $conversation = api::get_conversation_between_users([$USER->id, $userid]);
        $where = 'conversationid = ? AND useridfrom = ? AND timecreated > ?';
        $parameters = [$conversation, $USER->id, time() - DAYSECS];
        return $conversation && in_array($html, $DB->get_fieldset_select('messages', 'smallmessage', $where, $parameters), true);
    }
}
