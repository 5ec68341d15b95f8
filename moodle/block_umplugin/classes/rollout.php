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
 * Which courses have learning analytics.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

use context;

/**
 * A course has them if it lies in a category that the settings choose, or shows the block. `umplugin run` follows the same rule.
 */
final class rollout {
    /**
     * The ids of the chosen categories; 0 stands for the whole site.
     */
    public static function categories(): array {
        return array_map('intval', array_filter(explode(',', (string) get_config('block_umplugin', 'categories')), 'strlen'));
    }

    /**
     * Whether the course's navigation leads to the dashboard.
     */
    public static function covers(context $course): bool {
        return (bool) self::covered([$course->path]);
    }

    /**
     * Those of the courses whose pages may be opened. Until a category is chosen, the run's own settings decide alone.
     *
     * @param string[] $paths Of the courses' contexts. Their keys are kept.
     */
    public static function open(array $paths): array {
        return self::categories() ? self::covered($paths) : $paths;
    }

    /**
     * Those of the paths that lead to a course which has learning analytics.
     */
    private static function covered(array $paths): array {
        global $DB;
        $categories = self::categories();
        if (!$paths || in_array(0, $categories)) {
            return $paths;
        }
        $contexts = array_map(fn($path) => array_map('intval', explode('/', trim($path, '/'))), $paths);
        $ids = implode(',', array_keys(array_flip(array_merge(...array_values($contexts)))));
        $own = $above = [];
        $blocks = $DB->get_records_select(
            'block_instances',
            "blockname = 'umplugin' AND pagetypepattern NOT LIKE 'my-%' AND parentcontextid IN ($ids)",
            [],
            '',
            'id, parentcontextid, showinsubcontexts'
        );
        foreach ($blocks as $block) {
            $own[$block->parentcontextid] = true;
            // A block that is placed for the whole site shows only in the chosen categories, if there are any.
            if ($block->showinsubcontexts && !($categories && $block->parentcontextid == SYSCONTEXTID)) {
                $above[] = $block->parentcontextid;
            }
        }
        foreach ($categories as $id) {
            $above[] = \context_coursecat::instance($id, IGNORE_MISSING)->id ?? 0;
        }
        return array_intersect_key($paths, array_filter($contexts, fn($ids) => isset($own[end($ids)]) || array_intersect($ids, $above)));
    }
}
