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
 * Callbacks that Moodle finds by name.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

/**
 * Loads the reading signals on Moodle 4.1 to 4.3. Later versions use db/hooks.php and skip this.
 */
function block_umplugin_before_footer(): string {
    \block_umplugin\footer::add_script();
    return '';
}

/**
 * Leads teachers and students to their pages, whether or not the course shows the block.
 */
function block_umplugin_extend_navigation_course(navigation_node $navigation, stdClass $course, context $context): void {
    if (\block_umplugin\rollout::covers($context) && \block_umplugin\viewer::role_where_open($course)) {
        $url = new moodle_url('/blocks/umplugin/view.php', ['course' => $course->id]);
        $navigation->add(get_string('title', 'block_umplugin'), $url, navigation_node::TYPE_SETTING, null, 'umplugin');
    }
}

/**
 * Leads from a category to the pages across its courses.
 */
function block_umplugin_extend_navigation_category_settings(navigation_node $navigation, context $context): void {
    if (has_capability('block/umplugin:viewcourses', $context) && \block_umplugin\viewer::is_enabled()) {
        $category = $context->contextlevel == CONTEXT_COURSECAT ? $context->instanceid : 0;
        $url = new moodle_url('/blocks/umplugin/across.php', ['category' => $category]);
        $navigation->add(get_string('title', 'block_umplugin'), $url, navigation_node::TYPE_SETTING, null, 'umplugin');
    }
}

/**
 * Leads from the site's home page to the pages across all courses.
 */
function block_umplugin_extend_navigation_frontpage(navigation_node $navigation): void {
    block_umplugin_extend_navigation_category_settings($navigation, context_system::instance());
}

/**
 * For Moodle's system status.
 */
function block_umplugin_status_checks(): array {
    return [new \block_umplugin\check\runs()];
}
