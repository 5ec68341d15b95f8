<?php
/**
 * Calls to the umplugin service.
 *
 * @package block_umplugin
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

namespace block_umplugin;

/**
 * The only place that talks to the service.
 */
final class service {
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
        $config = get_config('block_umplugin');
        $milliseconds ??= 1000 * $config->pagetimeout;

        // Moodle's blocklist covers loopback. It is lifted for this call alone, whose host only an administrator sets.
        $curl = new \curl(['ignoresecurity' => true, 'proxy' => false]);
        $curl->setHeader(['Authorization: Bearer ' . token::sign($claims, trim($config->secret)), 'Expect:']);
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

    /**
     * The name of the language string that says what is wrong with the connection, or null if it works.
     */
    public static function diagnose(): ?string {
        if (!self::is_configured()) {
            return 'notconfigured';
        }
        // There is no course 0, so the service checks the token and then has nothing to work out.
        $claims = ['sub' => '0', 'course' => '0', 'role' => 'student'];
        $response = self::request('GET', '/courses/0/portlet', $claims, '', (int) get_config('block_umplugin', 'portlettimeout'));
        if ($response->status === 401) {
            return 'wrongsecret';
        }
        return $response->failed() ? 'unreachable' : null;
    }
}
