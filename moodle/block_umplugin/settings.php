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
 * Site settings.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

defined('MOODLE_INTERNAL') || die();

$ADMIN->add('reports', new admin_externalpage(
    'block_umplugin_status',
    get_string('status', 'block_umplugin'),
    new moodle_url('/blocks/umplugin/status.php')
));

if ($ADMIN->fulltree) {
    $describe = fn(string $name) => [
        "block_umplugin/$name",
        get_string($name, 'block_umplugin'),
        get_string("{$name}_desc", 'block_umplugin'),
    ];
    $number = fn(string $name, int $default) =>
        new admin_setting_configtext(...[...$describe($name), $default, '/^[1-9]\d{0,4}$/', 6]);

    // The tree is also built for every search of the settings, which should not wait for the service.
    if (!CLI_SCRIPT && optional_param('section', '', PARAM_SAFEDIR) === 'blocksettingumplugin' && !data_submitted()) {
        $notice = \block_umplugin\check\runs::notice((new \block_umplugin\check\runs())->get_result());
        $settings->add(new admin_setting_heading('block_umplugin/status', '', $notice));
    }
    $settings->add(new admin_setting_configtext(...[...$describe('serviceurl'), 'http://127.0.0.1:8642', PARAM_URL]));
    $settings->add(new admin_setting_configpasswordunmask(...[...$describe('secret'), '']));
    $categories = during_initial_install() ? [] : [get_string('wholesite', 'block_umplugin')] + core_course_category::make_categories_list();
    $settings->add(new admin_setting_configmultiselect(...[...$describe('categories'), [], $categories]));
    $settings->add(new \block_umplugin\placement_setting(...[...$describe('oncourses'), 'course-view-*']));
    $settings->add(new \block_umplugin\placement_setting(...[...$describe('ondashboards'), 'my-index']));
    $settings->add($number('portlettimeout', 1500));
    $settings->add($number('pagetimeout', 30));
    $settings->add($number('retryafter', 30));
    $settings->add($number('dashboardcourses', 3));
    $settings->add(new admin_setting_configcheckbox(...[...$describe('signals'), 0]));
    $settings->add($number('signalsperminute', 30));
}
