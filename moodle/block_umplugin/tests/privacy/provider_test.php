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
 * Tests of the privacy provider.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin\privacy;

use block_umplugin\response;
use block_umplugin\service;
use block_umplugin\task\digest;
use core_privacy\local\metadata\collection;
use core_privacy\local\request\approved_contextlist;
use core_privacy\local\request\approved_userlist;
use core_privacy\local\request\userlist;
use core_privacy\local\request\writer;

/**
 * Data requests reach the service, and its answers reach Moodle.
 *
 * @covers \block_umplugin\privacy\provider
 */
final class provider_test extends \core_privacy\tests\provider_testcase {
    /** @var array The method, path, role and course of each request. */
    private array $asked = [];

    /**
     * Stands in for the service, which gives every request this answer.
     */
    private function answer(array $json, int $status = 200): void {
        $this->resetAfterTest();
        set_config('secret', 'any', 'block_umplugin');
        service::$standin = function (string $method, string $path, array $claims) use ($json, $status) {
            $this->asked[] = [$method, $path, $claims['role'], $claims['course']];
            return new response($status, json_encode($json), ['Server' => 'umplugin']);
        };
    }

    /**
     * No other test may meet the stand-in.
     */
    public function tearDown(): void {
        service::$standin = null;
        parent::tearDown();
    }

    public function test_the_metadata_name_the_service_the_messages_and_the_preference(): void {
        $items = provider::get_metadata(new collection('block_umplugin'))->get_collection();
        $this->assertEqualsCanonicalizing(['umplugin', 'core_message', digest::SENT], array_map(fn($item) => $item->get_name(), $items));
    }

    public function test_a_user_is_found_exported_and_erased(): void {
        $this->resetAfterTest();
        $id = $this->getDataGenerator()->create_course()->id;
        $user = $this->getDataGenerator()->create_user();
        $context = \context_course::instance($id);
        $this->answer($held = ['courses' => ["$id", '999', 'from files'], 'people' => ["$user->id"]]);

        $this->assertEquals([$context->id], provider::get_contexts_for_userid($user->id)->get_contextids());
        provider::get_users_in_context($users = new userlist($context, 'block_umplugin'));
        $this->assertEquals([$user->id], $users->get_userids());
        $approved = new approved_contextlist($user, 'block_umplugin', [$context->id, SYSCONTEXTID]);
        provider::export_user_data($approved);
        $this->assertEquals((object) $held, writer::with_context($context)->get_data([get_string('pluginname', 'block_umplugin')]));

        $this->asked = [];
        provider::delete_data_for_user($approved);
        provider::delete_data_for_users(new approved_userlist($context, 'block_umplugin', [$user->id]));
        provider::delete_data_for_all_users_in_context($context);
        $one = ['DELETE', "/courses/$id/people/$user->id", 'privacy', "$id"];
        $this->assertSame([$one, $one, ['DELETE', "/courses/$id/people", 'privacy', "$id"]], $this->asked);
    }

    public function test_a_failure_is_not_taken_for_having_no_data(): void {
        $this->answer([], 503);
        $this->expectException(\moodle_exception::class);
        provider::get_contexts_for_userid(2);
    }
}
