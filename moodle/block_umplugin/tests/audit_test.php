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
 * Tests of the events.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

/**
 * Each answer of the service leaves its own event, and a refusal none.
 *
 * @covers \block_umplugin\audit
 * @covers \block_umplugin\event\base
 */
final class audit_test extends \advanced_testcase {
    /**
     * The path, the answer's status and headers, and the events with their students.
     */
    public static function answers(): array {
        $file = ['Content-Disposition' => 'attachment'];
        return [
            'class' => ['', 200, ['Umplugin-Page' => 'overview'], [['class_viewed', null]]],
            'student' => ['', 200, ['Umplugin-Page' => 'students/2'], [['student_viewed', 2]]],
            'rejected form' => ['note', 400, ['Umplugin-Page' => 'students/2'], [['student_viewed', 2]]],
            'table' => ['export/work', 200, $file, [['data_downloaded', null]]],
            'model' => ['students/2/model.json', 200, $file, [['data_downloaded', 2]]],
            'options' => ['path', 303, ['Umplugin-Changed-Course' => '1'], [['options_updated', null]]],
            'notes' => ['aside', 303, ['Umplugin-Changed-Students' => '1,2'], [['record_updated', 1], ['record_updated', 2]]],
            'mail merge' => ['message', 200, $file + ['Umplugin-Changed-Students' => '2'], [['record_updated', 2], ['data_downloaded', null]]],
            'nothing changed' => ['options', 303, [], []],
            'refused' => ['students/2', 403, [], []],
            'failed' => ['overview', 500, [], []],
        ];
    }

    /**
     * In a course.
     *
     * @dataProvider answers
     */
    public function test_an_answer_raises_its_events(string $path, int $status, array $headers, array $expected): void {
        $this->resetAfterTest();
        $context = \context_course::instance($this->getDataGenerator()->create_course()->id);
        $sink = $this->redirectEvents();
        audit::record($context, $path, new response($status, '', $headers + ['Server' => 'umplugin']));
        $events = $sink->get_events();
        $this->assertSame($expected, array_map(fn($event) => ["{$event->target}_$event->action", $event->relateduserid], $events));
        foreach ($events as $event) {
            $this->assertStringContainsString('learning analytics', $event->get_description());
            $this->assertStringContainsString('nalytics', $event::get_name());
            $this->assertEquals($context->instanceid, $event->get_url()->param('course'));
        }
    }

    public function test_a_page_across_courses_is_logged_in_its_category(): void {
        $this->resetAfterTest();
        $this->setAdminUser();
        $id = $this->getDataGenerator()->create_category()->id;
        $sink = $this->redirectEvents();
        audit::record(\context_coursecat::instance($id), 'students', new response(200, '', ['Server' => 'umplugin']));
        $this->assertSame(
            ["The user with id '2' viewed the learning analytics page 'students' across courses in the category with id '$id'."],
            array_map(fn($event) => $event->get_description(), $sink->get_events())
        );
    }

    public function test_a_message_is_logged_once_however_often_it_is_sent(): void {
        global $DB;
        $this->resetAfterTest();
        $this->preventResetByRollback();
        $make = $this->getDataGenerator();
        $course = $make->create_course();
        $student = $make->create_and_enrol($course);
        $this->setUser($make->create_and_enrol($course, 'editingteacher'));
        $outbox = ['batch' => 'b', 'template' => '', 'messages' => [['user' => $student->id, 'text' => 'Hello']]];
        $sink = $this->redirectEvents();
        outbox::send($course, viewer::claims($course), $outbox);
        outbox::send($course, viewer::claims($course), $outbox);
        $events = array_filter($sink->get_events(), fn($event) => $event instanceof event\message_sent);
        $this->assertEquals([$student->id], array_values(array_map(fn($event) => $event->relateduserid, $events)));
        $this->assertSame(1, $DB->count_records('messages'));
    }
}
