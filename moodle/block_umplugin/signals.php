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
 * Takes one report from the module signals and forwards it to the service.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use block_umplugin\service;
use block_umplugin\viewer;

define('AJAX_SCRIPT', true);
// A page left open must not keep its reader logged in.
define('NO_SESSION_UPDATE', true);

require(__DIR__ . '/../../config.php');

/**
 * Ends the request. The script reads no answer, so a status is enough.
 */
function block_umplugin_answer(int $status): void {
    http_response_code($status);
    exit;
}

if (!get_config('block_umplugin', 'signals') || $_SERVER['REQUEST_METHOD'] !== 'POST' || !confirm_sesskey()) {
    block_umplugin_answer(403);
}

$minute = intdiv(time(), MINSECS);
$SESSION->block_umplugin_signals = [$minute => ($SESSION->block_umplugin_signals[$minute] ?? 0) + 1];
if ($SESSION->block_umplugin_signals[$minute] > get_config('block_umplugin', 'signalsperminute')) {
    block_umplugin_answer(429);
}

[$course, $module] = get_course_and_cm_from_cmid(required_param('cmid', PARAM_INT));
require_login($course, false, $module, false, true);
$claims = viewer::claims($course);
if (
    !in_array($module->modname, ['page', 'book']) || ($claims['role'] ?? null) !== 'student'
    || $claims['logged_in_as'] || is_role_switched($course->id) || viewer::is_frozen($module->context)
) {
    block_umplugin_answer(403);
}

$form = ['item' => $module->id];
foreach (['seconds', 'scrolls', 'prints'] as $name) {
    $form[$name] = required_param($name, PARAM_INT);
}
// The reader's next page would otherwise wait for the session's lock.
\core\session\manager::write_close();
$path = "/courses/$course->id/signals";
$response = service::request_briefly('POST', $path, $claims, http_build_query($form, '', '&'));
block_umplugin_answer($response->failed() ? 503 : ($response->status < 400 ? 204 : $response->status));
