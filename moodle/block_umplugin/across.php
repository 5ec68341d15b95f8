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
 * The pages across a category's courses, or the site's.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use block_umplugin\across;
use block_umplugin\audit;
use block_umplugin\page;
use block_umplugin\service;
use block_umplugin\viewer;

require(__DIR__ . '/../../config.php');

$category = optional_param('category', 0, PARAM_INT);
$path = page::path('courses');
$PAGE->set_url('/blocks/umplugin/across.php', ['category' => $category, 'path' => $path]);
require_login(null, false);

$context = $category ? context_coursecat::instance($category) : context_system::instance();
if (!has_capability('block/umplugin:viewcourses', $context) || !viewer::is_enabled()) {
    throw new required_capability_exception($context, 'block/umplugin:viewcourses', 'nopermissions', '');
}
$category ? $PAGE->set_category_by_id($category) : $PAGE->set_context($context);
$claims = across::manager_claims($context);
if (strpos($path, 'export/') === 0) {
    \core\session\manager::write_close();
}
$response = service::request('POST', "/across/$path?" . ($_SERVER['QUERY_STRING'] ?? ''), $claims);

audit::record($context, $path, $response);
$name = $category ? $context->get_context_name(false) : format_string($SITE->fullname);
$PAGE->set_heading($name, false);
page::show($response, $name);
