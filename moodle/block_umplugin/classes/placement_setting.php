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
 * The settings that place the block for everyone.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

/**
 * A checkbox that stores nothing: it is ticked while the site has one block for all pages of a type.
 */
final class placement_setting extends \admin_setting_configcheckbox {
    /** @var array What tells that block from the others. */
    private array $block;

    /**
     * Takes the pattern of the pages' type, such as 'course-view-*'.
     */
    public function __construct(string $name, string $label, string $description, string $pages) {
        parent::__construct($name, $label, $description, 0);
        $this->block = ['blockname' => 'umplugin', 'parentcontextid' => SYSCONTEXTID, 'showinsubcontexts' => 1, 'pagetypepattern' => $pages];
    }

    /**
     * Whether the block is there.
     */
    public function get_setting() {
        global $DB;
        return (string) (int) $DB->record_exists('block_instances', $this->block);
    }

    /**
     * Adds or removes the block.
     */
    public function write_setting($data) {
        global $DB;
        $present = $DB->get_records('block_instances', $this->block);
        if (!$data) {
            array_map('blocks_delete_instance', $present);
        } else if (!$present) {
            $page = new \moodle_page();
            $page->set_context(\context_system::instance());
            // The Dashboard's side drawer starts closed.
            $region = $this->block['pagetypepattern'] === 'my-index' ? 'content' : BLOCK_POS_LEFT;
            $page->blocks->add_region($region, false);
            $page->blocks->add_block('umplugin', $region, 0, true, $this->block['pagetypepattern']);
        }
        return '';
    }
}
