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
 * Turns what the service did into events.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

use context;

/**
 * Logs what was shown, downloaded or saved. A request that was refused or failed leaves no event.
 */
final class audit {
    /**
     * Raises the events for one answer.
     *
     * @param context $context A course's, a category's or the site's.
     * @param string $path What was asked for. A form may answer with some other page.
     * @param response $response The answer.
     */
    public static function record(context $context, string $path, response $response): void {
        $page = $response->header('Umplugin-Page') ?: $path;
        $student = preg_match('~^students/(\d+)~', $page, $found) ? (int) $found[1] : null;
        $raise = fn(string $event, string $what, ?int $user = null) =>
            $event::create(['context' => $context, 'relateduserid' => $user, 'other' => ['what' => $what]])->trigger();
        if ($response->failed() || ($response->status >= 400 && !$response->header('Umplugin-Page'))) {
            return;
        }
        if ($response->header('Umplugin-Changed-Course')) {
            $raise(event\options_updated::class, $path);
        }
        // A message that Moodle has sent has its own event.
        $sent = $path === 'message' && $response->status === 303;
        foreach ($sent ? [] : array_filter(explode(',', $response->header('Umplugin-Changed-Students'))) as $user) {
            $raise(event\record_updated::class, $path, (int) $user);
        }
        if ($response->status === 303) {
            return;
        }
        if ($response->header('Content-Disposition')) {
            $raise(event\data_downloaded::class, $path === 'message' ? 'mail merge' : basename($path), $student);
        } else if ($context->contextlevel != CONTEXT_COURSE) {
            $raise(event\courses_viewed::class, $page);
        } else if ($student) {
            $raise(event\student_viewed::class, 'student', $student);
        } else {
            $raise(event\class_viewed::class, $page ?: 'overview');
        }
    }
}
