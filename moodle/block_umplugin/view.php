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
 * Forwards a page, a download or a form to the service, and shows the answer in Moodle's layout.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use block_umplugin\audit;
use block_umplugin\outbox;
use block_umplugin\page;
use block_umplugin\service;
use block_umplugin\viewer;

require(__DIR__ . '/../../config.php');

$course = get_course(required_param('course', PARAM_INT));
$path = page::path('');
$context = context_course::instance($course->id);
$PAGE->set_url('/blocks/umplugin/view.php', ['course' => $course->id, 'path' => $path]);

require_login($course, false);
$claims = viewer::claims($course);
if ($claims === null) {
    throw new required_capability_exception($context, 'block/umplugin:viewown', 'nopermissions', '');
}
// These are the block's alone.
if (in_array(basename($path), ['signals', 'sent'])) {
    throw new moodle_exception('invalidparameter', 'debug');
}

// The query and the form go on as they came: PHP's own parsing would rename fields and drop repeated ones.
$target = "/courses/$course->id/$path?" . ($_SERVER['QUERY_STRING'] ?? '');
if (strpos($path, 'export/') === 0 || $_SERVER['REQUEST_METHOD'] === 'POST') {
    // The user's other pages would otherwise wait for the session's lock until a download or an analysis is done.
    \core\session\manager::write_close();
}
if ($_SERVER['REQUEST_METHOD'] === 'POST') {
    require_sesskey();
    $response = service::request('POST', $target, $claims, file_get_contents('php://input'));
    if (!$response->failed() && $path === 'message' && $response->header('Content-Type') === 'application/json') {
        $response = outbox::send($course, $claims, json_decode($response->body, true, 8, JSON_THROW_ON_ERROR));
    }
} else {
    $response = service::request('GET', $target, $claims);
}

audit::record($context, $path, $response);
$PAGE->set_heading($course->fullname);
page::show($response, format_string($course->shortname, true, ['context' => $context]));
