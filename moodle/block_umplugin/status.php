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
 * The administrator's page.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use block_umplugin\check\runs;

require(__DIR__ . '/../../config.php');
require_once($CFG->libdir . '/adminlib.php');

admin_externalpage_setup('block_umplugin_status');
$result = (new runs())->get_result();

echo $OUTPUT->header();
echo $OUTPUT->heading(get_string('status', 'block_umplugin'));
echo runs::notice($result), $result->get_details();
echo html_writer::tag('p', html_writer::link(new moodle_url('/admin/settings.php', ['section' => 'blocksettingumplugin']), get_string('settings')));
echo $OUTPUT->footer();
