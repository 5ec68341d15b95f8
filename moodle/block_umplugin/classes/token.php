<?php
/**
 * The signed statement that goes with each request.
 *
 * @package block_umplugin
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

/**
 * An HS256 JSON Web Token. It uses nothing of Moodle's, so that it can be tested against the service alone.
 */
final class token {
    /** Seconds for which a token is good. */
    private const LIFETIME = 60;

    /**
     * Signs the claims, adding their expiry.
     */
    public static function sign(array $claims, string $secret): string {
        $encode = fn(string $bytes) => rtrim(strtr(base64_encode($bytes), '+/', '-_'), '=');
        $payload = json_encode(['exp' => time() + self::LIFETIME] + $claims, JSON_THROW_ON_ERROR);
        $signed = $encode('{"alg":"HS256","typ":"JWT"}') . '.' . $encode($payload);
        return $signed . '.' . $encode(hash_hmac('sha256', $signed, $secret, true));
    }
}
