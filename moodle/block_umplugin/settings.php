<?php
/**
 * Site settings.
 *
 * @package block_umplugin
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

defined('MOODLE_INTERNAL') || die();

if ($ADMIN->fulltree) {
    $describe = fn(string $name) => [
        "block_umplugin/$name",
        get_string($name, 'block_umplugin'),
        get_string("{$name}_desc", 'block_umplugin'),
    ];
    $number = fn(string $name, int $default) =>
        new admin_setting_configtext(...[...$describe($name), $default, '/^[1-9]\d{0,4}$/', 6]);

    // The tree is also built for every search of the settings, which should not wait for the service.
    if (!CLI_SCRIPT && optional_param('section', '', PARAM_SAFEDIR) === 'blocksettingumplugin' && !data_submitted()) {
        $problem = \block_umplugin\service::diagnose();
        $settings->add(new admin_setting_heading('block_umplugin/status', '', $OUTPUT->notification(
            get_string($problem ?? 'connected', 'block_umplugin'),
            $problem ? 'warning' : 'success',
            false
        )));
    }
    $settings->add(new admin_setting_configtext(...[...$describe('serviceurl'), 'http://127.0.0.1:8642', PARAM_URL]));
    $settings->add(new admin_setting_configpasswordunmask(...[...$describe('secret'), '']));
    $settings->add($number('portlettimeout', 1500));
    $settings->add($number('pagetimeout', 30));
    $settings->add($number('retryafter', 30));
    $settings->add($number('dashboardcourses', 3));
    $settings->add(new admin_setting_configcheckbox(...[...$describe('signals'), 0]));
    $settings->add($number('signalsperminute', 30));
}
