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
 * Tests of the viewer's claims.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

use context_course;
use context_coursecat;
use context_module;
use context_system;

/**
 * What Moodle vouches for, in one course and across courses.
 *
 * @covers \block_umplugin\viewer
 * @covers \block_umplugin\across
 * @covers \block_umplugin\rollout
 */
final class viewer_test extends \advanced_testcase {
    /**
     * Each test has a site of its own.
     */
    protected function setUp(): void {
        parent::setUp();
        $this->resetAfterTest();
    }

    public function test_each_role_gets_its_own_claims(): void {
        $make = $this->getDataGenerator();
        $course = $make->create_course();
        $page = $make->create_module('page', ['course' => $course]);
        $make->create_module('page', ['course' => $course, 'visible' => 0]);
        $expected = [
            'student' => ['role' => 'student', 'grades' => false, 'configure' => false, 'openable' => ["$page->cmid"]],
            'teacher' => ['role' => 'teacher', 'grades' => true, 'configure' => false, 'groups' => null],
            'editingteacher' => ['role' => 'teacher', 'grades' => true, 'configure' => true, 'groups' => null],
        ];
        foreach ($expected as $role => $claims) {
            $this->setUser($make->create_and_enrol($course, $role));
            $this->assertEquals($claims, array_intersect_key(viewer::claims($course), $claims), $role);
        }
        $this->setUser($make->create_user());
        $this->assertNull(viewer::claims($course));
        $this->setUser($make->create_and_enrol($course, 'student', null, 'manual', 0, 0, ENROL_USER_SUSPENDED));
        $this->assertNull(viewer::claims($course));
        $this->setGuestUser();
        $this->assertNull(viewer::claims($course));
    }

    public function test_one_activity_with_separate_groups_limits_a_tutor(): void {
        $make = $this->getDataGenerator();
        $course = $make->create_course();
        $make->create_module('forum', ['course' => $course, 'groupmode' => SEPARATEGROUPS]);
        $this->setUser($tutor = $make->create_and_enrol($course, 'teacher'));
        $make->create_group(['courseid' => $course->id]);
        $own = $make->create_group(['courseid' => $course->id]);
        $make->create_group_member(['groupid' => $own->id, 'userid' => $tutor->id]);
        $this->assertSame(["$own->id"], viewer::claims($course)['groups']);
    }

    public function test_across_courses_a_manager_gets_what_they_would_one_by_one(): void {
        global $DB;
        $make = $this->getDataGenerator();
        $category = $make->create_category();
        $below = $make->create_category(['parent' => $category->id]);
        $role = $DB->get_field('role', 'id', ['shortname' => 'manager']);
        $manager = $make->create_user();
        role_assign($role, $manager->id, context_coursecat::instance($category->id));
        $course = function (string $prohibited = '', array $fields = []) use ($make, $below, $role) {
            $course = $make->create_course($fields + ['category' => $below->id]);
            if ($prohibited) {
                assign_capability($prohibited, CAP_PROHIBIT, $role, context_course::instance($course->id));
            }
            return $course;
        };
        $open = [
            $course(),
            $course('moodle/grade:viewhidden'),
            $course('moodle/site:viewfullnames'),
            $course('moodle/site:accessallgroups'),
            $grouped = $course('moodle/site:accessallgroups', ['groupmode' => SEPARATEGROUPS]),
            $overridden = $course(),
        ];
        $make->enrol_user($manager->id, $grouped->id);
        $group = $make->create_group(['courseid' => $grouped->id]);
        $make->create_group_member(['groupid' => $group->id, 'userid' => $manager->id]);
        $forum = $make->create_module('forum', ['course' => $overridden, 'groupmode' => SEPARATEGROUPS]);
        assign_capability('moodle/site:accessallgroups', CAP_PROHIBIT, $role, context_module::instance($forum->cmid));
        $course('block/umplugin:viewcourses');
        $course('block/umplugin:viewclass');
        $course('moodle/course:view');
        $course('moodle/course:viewhiddencourses', ['visible' => 0]);
        $course('', ['category' => $make->create_category()->id]);
        $this->setUser($manager);

        foreach ([context_coursecat::instance($category->id), context_system::instance()] as $within) {
            $granted = [];
            foreach (across::manager_claims($within)['across'] as $rights) {
                $granted += array_fill_keys($rights['courses'], $rights);
            }
            $this->assertEqualsCanonicalizing(array_column($open, 'id'), array_keys($granted));
            foreach ($open as $each) {
                [$one, $many] = [viewer::claims($each), $granted[$each->id]];
                $this->assertSame(
                    [$one['grades'], $one['full_names'], $one['groups'] === null],
                    [$many['grades'], $many['full_names'], $many['groups'] === null]
                );
            }
            $this->assertSame(["$group->id"], $granted[$overridden->id]['groups']);
        }
    }

    public function test_a_students_work_is_gathered_from_their_current_courses(): void {
        global $USER;
        $make = $this->getDataGenerator();
        $student = $make->create_user();
        $current = $make->create_course();
        $make->enrol_user($student->id, $current->id, 'student');
        $ended = $make->create_course(['startdate' => 1000, 'enddate' => 2000]);
        $make->enrol_user($student->id, $ended->id, 'student');
        $make->enrol_user($student->id, $make->create_course()->id, 'teacher');
        $this->setUser($student);
        $this->assertSame([["$current->id"]], array_column(across::student_claims()['across'], 'courses'));
        $USER->lastcourseaccess[$ended->id] = time() - DAYSECS;
        $this->assertCount(2, across::student_claims()['across']);
    }

    public function test_the_chosen_categories_and_the_block_turn_courses_on(): void {
        $make = $this->getDataGenerator();
        $category = $make->create_category();
        $courses = [$make->create_course(['category' => $category->id]), $make->create_course(), $make->create_course()];
        $contexts = array_map(fn($course) => context_course::instance($course->id), $courses);
        $make->create_block('online_users', ['parentcontextid' => $contexts[2]->id]);
        $page = new \moodle_page();
        $page->set_context($contexts[1]);
        $page->blocks->add_region(BLOCK_POS_LEFT, false);
        $page->blocks->add_block('umplugin', BLOCK_POS_LEFT, 0, false, 'course-view-*');
        $covered = fn() => array_map([rollout::class, 'covers'], $contexts);
        $this->setAdminUser();
        require_once($GLOBALS['CFG']->libdir . '/adminlib.php');

        (new placement_setting('block_umplugin/ondashboards', '', '', 'my-index'))->write_setting('1');
        $this->assertSame([false, true, false], $covered());
        (new placement_setting('block_umplugin/oncourses', '', '', 'course-view-*'))->write_setting('1');
        $this->assertSame([true, true, true], $covered());
        set_config('categories', "$category->id,999", 'block_umplugin');
        $this->assertSame([true, true, false], $covered());
        $this->assertSame(['teacher', 'teacher', null], array_map([viewer::class, 'role'], $courses));
        set_config('categories', '0', 'block_umplugin');
        $this->assertSame([true, true, true], $covered());
    }
}
