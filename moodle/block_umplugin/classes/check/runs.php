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
 * Whether the service answers and the runs succeed.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin\check;

use block_umplugin\service;
use block_umplugin\viewer;
use core\check\result;
use html_writer;

/**
 * The plugin's line in Moodle's system status, whose details are the administrator's page.
 */
class runs extends \core\check\check {
    /** Reading the state of thousands of courses takes longer than a block may. */
    private const MILLISECONDS = 5000;

    /**
     * The name in the list of checks.
     */
    public function get_name(): string {
        return get_string('pluginname', 'block_umplugin');
    }

    /**
     * To the administrator's page.
     */
    public function get_action_link(): ?\action_link {
        return new \action_link(new \moodle_url('/blocks/umplugin/status.php'), get_string('status', 'block_umplugin'));
    }

    /**
     * Asks the service.
     */
    public function get_result(): result {
        if (!service::is_configured() || !viewer::is_enabled()) {
            return new result(result::NA, get_string('notconfigured', 'block_umplugin'));
        }
        $response = service::request('GET', '/status', service::SITE_CLAIMS, '', self::MILLISECONDS);
        if ($response->failed()) {
            return new result(result::ERROR, get_string($response->status === 401 ? 'wrongsecret' : 'unreachable', 'block_umplugin'));
        }
        return self::judge(json_decode($response->body, true) ?: []);
    }

    /**
     * What the service's status amounts to.
     */
    public static function judge(array $status): result {
        if (isset($status['damage'])) {
            return new result(result::ERROR, s($status['damage']));
        }
        $say = fn(string $name, $values = null) => get_string("status:$name", 'block_umplugin', $values);
        $last = $status['last_run'] ?? null;
        $states = ($status['states'] ?? []) + ['fresh' => 0, 'failed' => 0, 'stale' => 0, 'waiting' => 0];
        $block = \core_plugin_manager::instance()->get_plugin_info('block_umplugin')->release;
        $versions = ['block' => $block, 'service' => $status['version'] ?? '?', 'run' => $last ? $last['version'] ?? '?' : $block];
        $warnings = array_filter([
            count(array_unique($versions)) > 1 ? $say('versions', array_map('s', $versions)) : '',
            $last ? '' : $say('norun'),
            $states['failed'] + $states['stale'] + $states['waiting'] ? $say('troubles', $states) : '',
        ]);
        $summary = $last ? [$say($last['overdue'] ? 'overdue' : 'lastrun', ['time' => userdate((int) $last['time'])] + $states)] : [];
        $level = !empty($last['overdue']) ? result::ERROR : ($warnings ? result::WARNING : result::OK);
        return new result($level, implode(' ', [...$summary, ...$warnings]), self::details($status));
    }

    /**
     * The courses in trouble, and what the last run said.
     */
    private static function details(array $status): string {
        $table = new \html_table();
        $table->head = [get_string('course'), get_string('status'), get_string('status:checked', 'block_umplugin'), get_string('error')];
        foreach ($status['troubles'] ?? [] as $row) {
            $table->data[] = [
                html_writer::link(new \moodle_url('/course/view.php', ['id' => $row['course']]), s($row['name'] ?: "#{$row['course']}")),
                get_string("status:{$row['state']}", 'block_umplugin'),
                $row['checked'] ? userdate(strtotime($row['checked'])) : get_string('never'),
                s($row['error']),
            ];
        }
        $summary = array_map('s', $status['last_run']['summary'] ?? []);
        return ($table->data ? html_writer::table($table) : '') . ($summary ? html_writer::alist($summary, ['lang' => 'en']) : '');
    }

    /**
     * A result's summary, as a notice in its colour.
     */
    public static function notice(result $result): string {
        global $OUTPUT;
        $type = [result::OK => 'success', result::ERROR => 'error'][$result->get_status()] ?? 'warning';
        return $OUTPUT->notification($result->get_summary(), $type, false);
    }
}
