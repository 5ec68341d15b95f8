<?php
/**
 * Hook callbacks, read by Moodle 4.4 and later.
 *
 * @package block_umplugin
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

defined('MOODLE_INTERNAL') || die();

$callbacks = [
    [
        'hook' => \core\hook\output\before_footer_html_generation::class,
        'callback' => \block_umplugin\footer::class . '::add_script',
    ],
];
