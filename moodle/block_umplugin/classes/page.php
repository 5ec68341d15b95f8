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
 * Shows the service's answer.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

/**
 * What the scripts for one course and for many have in common.
 */
final class page {
    /**
     * The path as it came, if it cannot leave the script's own routes: no segment may be dots alone.
     */
    public static function path(string $default): string {
        $path = optional_param('path', $default, PARAM_RAW);
        if (!preg_match('~^(\w[\w.-]*(/\w[\w.-]*)*)?$~D', $path)) {
            throw new \moodle_exception('invalidparameter', 'debug');
        }
        return $path;
    }

    /**
     * Follows a redirect, passes a file on, or prints the page in Moodle's layout.
     */
    public static function show(response $response, string $place): void {
        global $OUTPUT, $PAGE;
        if (!$response->failed() && $response->status === 303) {
            redirect(new \moodle_url($response->header('Location')));
        }
        if (!$response->failed() && $response->header('Content-Disposition')) {
            header('Content-Type: ' . $response->header('Content-Type'));
            header('Content-Disposition: ' . $response->header('Content-Disposition'));
            header('Cache-Control: private, no-store');
            header('X-Content-Type-Options: nosniff');
            echo $response->body;
            return;
        }
        $title = s(rawurldecode($response->header('Umplugin-Title'))) ?: get_string('title', 'block_umplugin');
        $PAGE->set_pagelayout('report');
        $PAGE->add_body_class('umplugin-page');
        $PAGE->set_title("$title | $place");
        $PAGE->set_cacheable(false);
        $PAGE->set_secondary_active_tab('umplugin');
        http_response_code($response->failed() ? 503 : $response->status);
        echo $OUTPUT->header();
        // Moodle leaves its own heading off a printed page.
        echo \html_writer::tag('p', $place, ['class' => 'd-none d-print-block']);
        echo $OUTPUT->heading($title);
        echo $response->failed() ? $OUTPUT->notification(get_string('unavailable', 'block_umplugin'), 'warning', false) : $response->body;
        echo $OUTPUT->footer();
    }
}
