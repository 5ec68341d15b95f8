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
 * The portlet, on a course page and on the Dashboard.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use block_umplugin\across;
use block_umplugin\response;
use block_umplugin\service;
use block_umplugin\viewer;

/**
 * Shows the portlet that the service renders for the current user.
 */
class block_umplugin extends block_base {
    /** The Dashboard looks no further down a user's courses than this many times the number that it shows. */
    private const TRIES_PER_COURSE_SHOWN = 4;

    /**
     * Sets the title.
     */
    public function init() {
        $this->title = get_string('title', 'block_umplugin');
    }

    /**
     * There is a settings.php.
     */
    public function has_config() {
        return true;
    }

    /**
     * Where the block can be added.
     */
    public function applicable_formats() {
        return ['course-view' => true, 'my' => true];
    }

    /**
     * The portlet. Moodle hides a block whose text is empty, as it is for guests.
     */
    public function get_content() {
        if ($this->content === null) {
            $this->content = (object) ['text' => '', 'footer' => ''];
            if (isloggedin() && !isguestuser() && !$this->is_spare()) {
                $this->content->text = $this->page->course->id == SITEID ? $this->dashboard() : $this->course_page();
            }
        }
        return $this->content;
    }

    /**
     * Whether this is the block that is placed for everyone, on a page that has one of its own or should have none.
     */
    private function is_spare(): bool {
        global $DB;
        $own = ['blockname' => 'umplugin', 'parentcontextid' => $this->page->context->id];
        // "My courses" has the Dashboard's page type.
        return $this->instance->showinsubcontexts && ($this->page->pagelayout === 'mycourses'
            || ($this->instance->parentcontextid != $this->page->context->id && $DB->record_exists('block_instances', $own)));
    }

    /**
     * The portlet of the page's course.
     */
    private function course_page(): string {
        $response = $this->portlet($this->page->course);
        if ($response === null) {
            return '';
        }
        return $response->failed() ? $this->notice() : $response->body;
    }

    /**
     * What is due in all of a student's courses; then the portlets of those that the user visited last, each under its name.
     */
    private function dashboard(): string {
        $wanted = (int) get_config('block_umplugin', 'dashboardcourses');
        $deadline = microtime(true) + get_config('block_umplugin', 'portlettimeout') / 1000;
        $claims = across::student_claims();
        $work = $claims ? service::request_briefly('POST', '/across/work', $claims) : null;
        if ($work && $work->failed()) {
            return $this->notice();
        }
        $gathered = $work && $work->status === 200 ? $work->body : '';
        $portlets = [];
        foreach (enrol_get_my_courses('*', 'ul.timeaccess DESC', $wanted * self::TRIES_PER_COURSE_SHOWN) as $course) {
            $response = $this->portlet($course, $gathered ? '?gathered=1' : '');
            if ($response && $response->failed()) {
                return $gathered . implode($portlets) . $this->notice();
            }
            if ($response && $response->status === 200 && $response->body !== '') {
                $name = format_string($course->fullname, true, ['context' => context_course::instance($course->id)]);
                $link = html_writer::link(new moodle_url('/course/view.php', ['id' => $course->id]), $name);
                $portlets[] = html_writer::tag('h4', $link, ['class' => 'h6 mt-3']) . $response->body;
            }
            if (count($portlets) >= $wanted || microtime(true) > $deadline) {
                break;
            }
        }
        return $gathered . implode($portlets);
    }

    /**
     * The service's answer for one course, or null where the user may see nothing of it.
     */
    private function portlet(stdClass $course, string $query = ''): ?response {
        $claims = viewer::claims($course);
        return $claims ? service::request_briefly('GET', "/courses/$course->id/portlet$query", $claims) : null;
    }

    /**
     * What stands in for the portlet while the service is away. Administrators also get the way to the settings.
     */
    private function notice(): string {
        $notice = get_string('unavailable', 'block_umplugin');
        if (has_capability('moodle/site:config', context_system::instance())) {
            $url = new moodle_url('/admin/settings.php', ['section' => 'blocksettingumplugin']);
            $notice .= ' ' . html_writer::link($url, get_string('checksettings', 'block_umplugin'));
        }
        return html_writer::tag('p', $notice);
    }
}
