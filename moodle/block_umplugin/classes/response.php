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
 * The service's answer.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

/**
 * One HTTP response.
 */
final class response {
    /** @var int The HTTP status, or 0 where the service did not answer. */
    public int $status;

    /** @var string The body. */
    public string $body;

    /** @var string[] Headers by their names in lower case. */
    private array $headers;

    /**
     * Keeps the parts of a response.
     */
    public function __construct(int $status, string $body = '', array $headers = []) {
        $this->status = $status;
        $this->body = $body;
        $this->headers = array_change_key_case($headers);
    }

    /**
     * A header's value, or '' where it is absent.
     */
    public function header(string $name): string {
        return $this->headers[strtolower($name)] ?? '';
    }

    /**
     * Whether there is nothing to show the user: no answer, a refused token, or an answer from some other program.
     */
    public function failed(): bool {
        return $this->status === 401 || $this->status >= 500 || $this->header('Server') !== 'umplugin';
    }
}
