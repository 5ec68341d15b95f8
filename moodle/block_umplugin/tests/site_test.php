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
 * Tests of the status check and of a course's copy.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

use block_umplugin\check\runs;
use core\check\result;

/**
 * What the block does for the site.
 *
 * @covers \block_umplugin\check\runs
 * @covers \block_umplugin\task\copy
 */
final class site_test extends \advanced_testcase {
    public function test_the_status_follows_the_runs_and_the_versions(): void {
        $version = \core_plugin_manager::instance()->get_plugin_info('block_umplugin')->release;
        $run = ['time' => time(), 'overdue' => false, 'version' => $version];
        $sound = ['version' => $version, 'last_run' => $run, 'states' => ['fresh' => 3]];
        $level = fn(array $change) => runs::judge($change + $sound)->get_status();
        $this->assertSame(result::OK, $level([]));
        $this->assertSame(result::WARNING, $level(['version' => '99']));
        $this->assertSame(result::WARNING, $level(['last_run' => null]));
        $this->assertSame(result::WARNING, $level(['states' => ['stale' => 1]]));
        $this->assertSame(result::ERROR, $level(['last_run' => ['overdue' => true] + $run]));
        $this->assertSame(result::ERROR, $level(['damage' => 'The store is gone.']));
        $failed = ['course' => '2', 'name' => '<b>', 'state' => 'failed', 'checked' => null, 'error' => '<i>'];
        $this->assertDoesNotMatchRegularExpression('/<[bi]>/', runs::judge(['troubles' => [$failed]] + $sound)->get_details());
    }

    public function test_a_copy_tells_the_service_what_became_of_each_id(): void {
        global $CFG, $DB;
        require_once($CFG->dirroot . '/course/externallib.php');
        $this->resetAfterTest();
        $this->setAdminUser();
        set_config('secret', 'any', 'block_umplugin');
        $make = $this->getDataGenerator();
        $course = $make->create_course();
        $forums = array_map(fn($name) => $make->create_module('forum', ['course' => $course, 'name' => $name])->cmid, ['A', 'B', 'A']);
        $grouping = $make->create_grouping(['courseid' => $course->id]);

        $id = \core_course_external::duplicate_course($course->id, 'Copy', 'copy', $course->category)['id'];

        $told = json_decode($DB->get_field('task_adhoc', 'customdata', ['classname' => '\\' . task\copy::class]), true);
        $this->assertEquals([
            'original' => $course->id,
            'course' => $id,
            'items' => array_combine($forums, array_keys(get_fast_modinfo($id)->get_cms())),
            'groupings' => [$grouping->id => $DB->get_field('groupings', 'id', ['courseid' => $id])],
        ], $told);
    }
}
