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
 * The weekly digest.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin\task;

use block_umplugin\service;
use block_umplugin\viewer;
use html_writer;
use stdClass;

/**
 * Tells each teacher what is new in their courses, as counts and links.
 */
class digest extends \core\task\scheduled_task {
    /** The user preference that holds when a teacher last got one. */
    public const SENT = 'block_umplugin_digestsent';

    /** A task that failed halfway is run again, and must then pass over those who have theirs. */
    private const PAUSE = 5 * DAYSECS;

    /**
     * The name in the list of scheduled tasks.
     */
    public function get_name() {
        return get_string('digesttask', 'block_umplugin');
    }

    /**
     * Sends the digests. It throws while the service is away, so that Moodle tries again.
     */
    public function execute() {
        if (!service::is_configured()) {
            return;
        }
        $failure = null;
        foreach (self::courses_by_teacher() as $userid => $courses) {
            try {
                if (get_user_preferences(self::SENT, 0, $userid) < time() - self::PAUSE) {
                    self::notify(\core_user::get_user($userid), $courses);
                }
            } catch (\moodle_exception $exception) {
                // One course that fails must not hold up the teachers of the others.
                $failure = $exception;
            } finally {
                self::act_as(null);
            }
        }
        if ($failure) {
            throw $failure;
        }
    }

    /**
     * For each enrolled teacher, their courses that the service has results for.
     */
    private static function courses_by_teacher(): array {
        global $DB;

        $listed = self::ask('/courses', service::SITE_CLAIMS);
        $found = [];
        foreach (array_filter(json_decode($listed, true)['courses'] ?? [], 'ctype_digit') as $id) {
            if ($course = $DB->get_record('course', ['id' => $id])) {
                $context = \context_course::instance($id);
                foreach (get_enrolled_users($context, 'block/umplugin:viewclass', 0, 'u.id, u.suspended', null, 0, 0, true) as $user) {
                    if (!$user->suspended) {
                        $found[$user->id][] = $course;
                    }
                }
            }
        }
        return $found;
    }

    /**
     * One teacher's digest, with their own rights, groups and language. None is sent where nothing is new.
     */
    private static function notify(stdClass $teacher, array $courses): void {
        self::act_as($teacher);
        $html = '';
        foreach ($courses as $course) {
            $claims = viewer::claims($course);
            if ($claims && $claims['role'] === 'teacher' && $news = trim(self::ask("/courses/$course->id/digest", $claims))) {
                $name = format_string($course->fullname, true, ['context' => \context_course::instance($course->id)]);
                $html .= html_writer::tag('p', html_writer::tag('strong', $name)) . $news;
            }
        }
        if ($html === '') {
            return;
        }
        $message = new \core\message\message();
        $message->component = 'block_umplugin';
        $message->name = 'digest';
        $message->courseid = SITEID;
        $message->userfrom = \core_user::get_noreply_user();
        $message->userto = $teacher;
        $message->subject = $message->smallmessage = get_string('digestsubject', 'block_umplugin');
        $message->fullmessagehtml = $html;
        // Moodle copies a link's address without decoding it.
        $message->fullmessage = str_replace('&amp;', '&', html_to_text($html));
        $message->fullmessageformat = FORMAT_HTML;
        $message->notification = 1;
        set_user_preference(self::SENT, time(), $teacher);
        message_send($message);
    }

    /**
     * The body of the service's answer; '' for a course that it no longer has.
     */
    private static function ask(string $path, array $claims): string {
        $response = service::request('GET', $path, $claims);
        if ($response->failed() || $response->status === 429) {
            throw new \moodle_exception('unavailable', 'block_umplugin');
        }
        return $response->status === 200 ? $response->body : '';
    }

    /**
     * Makes someone the current user; with null, cron's own.
     */
    private static function act_as(?stdClass $user): void {
        // Moodle 4.1 has only the function.
        class_exists(\core\cron::class) ? \core\cron::setup_user($user) : cron_setup_user($user);
    }
}
