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
 * The signed statement that goes with each request.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

/**
 * An HS256 JSON Web Token. It uses nothing of Moodle's, so that it can be tested against the service alone.
 */
final class token {
    /** Seconds for which a token is good. */
    private const LIFETIME = 60;

    /** nginx and Apache refuse a header of over 8 kB by default. */
    private const MOST_BYTES = 7800;

    /** Lists with more ids than this are packed. */
    private const SHORT_LIST = 50;

    /**
     * Signs the claims, adding their expiry.
     */
    public static function sign(array $claims, string $secret): string {
        $claims = array_map([self::class, 'packed'], $claims);
        $token = self::encoded($claims, $secret);
        // Without these, the service goes by what could be opened at its last run.
        $shorter = array_diff_key($claims, ['openable' => 0, 'unlisted' => 0]);
        return strlen($token) <= self::MOST_BYTES ? $token : self::encoded($shorter, $secret);
    }

    /**
     * The same for claims across courses, which go in a request's body and may have any length.
     */
    public static function sign_across(array $claims, string $secret): string {
        $claims['across'] = array_map(fn($rights) => array_map([self::class, 'packed'], $rights), $claims['across']);
        return self::encoded($claims, $secret);
    }

    /**
     * A long list of ids as the steps between them, deflated. Any other claim stays as it is.
     */
    private static function packed($claim) {
        if (!is_array($claim) || count($claim) <= self::SHORT_LIST) {
            return $claim;
        }
        sort($claim, SORT_NUMERIC);
        $steps = array_map(fn($id, $before) => $id - $before, $claim, [0, ...array_slice($claim, 0, -1)]);
        return base64_encode(gzdeflate(implode(',', $steps), 9));
    }

    /**
     * The token's text.
     */
    private static function encoded(array $claims, string $secret): string {
        $encode = fn(string $bytes) => rtrim(strtr(base64_encode($bytes), '+/', '-_'), '=');
        $payload = json_encode(['exp' => time() + self::LIFETIME] + $claims, JSON_THROW_ON_ERROR | JSON_UNESCAPED_SLASHES);
        $signed = $encode('{"alg":"HS256","typ":"JWT"}') . '.' . $encode($payload);
        return $signed . '.' . $encode(hash_hmac('sha256', $signed, $secret, true));
    }
}
