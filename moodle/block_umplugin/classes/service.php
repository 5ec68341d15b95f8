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
 * Calls to the umplugin service.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

/**
 * The only place that talks to the service.
 */
final class service {
    /** @var callable|null Answers in place of the service, under PHPUnit alone. */
    public static $standin = null;

    /** What Moodle's own tasks and checks state. */
    public const SITE_CLAIMS = ['sub' => '0', 'course' => null, 'role' => 'site'];

    /**
     * Whether an administrator has entered an address and a secret.
     */
    public static function is_configured(): bool {
        return get_config('block_umplugin', 'serviceurl') && get_config('block_umplugin', 'secret');
    }

    /**
     * Sends one request.
     *
     * @param string $method GET, POST or DELETE.
     * @param string $path From the service's root, with its query: "/courses/2/portlet".
     * @param array $claims What the token states, normally from viewer::claims().
     * @param string $form The URL-encoded body of a POST.
     * @param int|null $milliseconds How long to wait. The default is the time limit for full pages.
     */
    public static function request(
        string $method,
        string $path,
        array $claims,
        string $form = '',
        ?int $milliseconds = null
    ): response {
        global $CFG;
        require_once($CFG->libdir . '/filelib.php');
        if (!self::is_configured()) {
            return new response(0);
        }
        if (PHPUNIT_TEST) {
            return self::$standin ? (self::$standin)($method, $path, $claims, $form) : new response(0);
        }
        $config = get_config('block_umplugin');
        $milliseconds ??= 1000 * $config->pagetimeout;

        // Moodle's blocklist covers loopback. It is lifted for this call alone, whose host only an administrator sets.
        $curl = new \curl(['ignoresecurity' => true, 'proxy' => false]);
        $curl->setHeader(['Expect:']);
        if (isset($claims['across'])) {
            $form = 'access_token=' . token::sign_across($claims, trim($config->secret));
        } else {
            $curl->setHeader(['Authorization: Bearer ' . token::sign($claims, trim($config->secret))]);
        }
        $options = [
            'CURLOPT_CUSTOMREQUEST' => $method,
            'CURLOPT_FOLLOWLOCATION' => false,
            'CURLOPT_NOPROXY' => '*',
            'CURLOPT_NOSIGNAL' => true,
            'CURLOPT_SSL_VERIFYPEER' => true,
            'CURLOPT_TIMEOUT_MS' => $milliseconds,
        ];
        $url = rtrim($config->serviceurl, '/') . $path;
        $body = $method === 'POST' ? $curl->post($url, $form, $options) : $curl->get($url, [], $options);
        if ($curl->get_errno()) {
            return new response(0);
        }
        return new response((int) ($curl->get_info()['http_code'] ?? 0), (string) $body, $curl->getResponse());
    }

    /**
     * A request that an ordinary Moodle page waits for: it has a short time limit, and none is sent for a while
     * after one went unanswered, so that a stalled service cannot tie up the site's PHP workers.
     */
    public static function request_briefly(string $method, string $path, array $claims, string $form = ''): response {
        $config = get_config('block_umplugin');
        $outage = \cache::make('block_umplugin', 'outage');
        if (!self::is_configured() || time() < $outage->get('since') + $config->retryafter) {
            return new response(0);
        }
        $response = self::request($method, $path, $claims, $form, (int) $config->portlettimeout);
        if ($response->status === 0) {
            $outage->set('since', time());
        }
        return $response;
    }
}
