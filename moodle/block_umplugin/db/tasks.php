<?php
/**
 * Scheduled tasks.
 *
 * @package block_umplugin
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

defined('MOODLE_INTERNAL') || die();

$tasks = [
    [
        'classname' => \block_umplugin\task\digest::class,
        'blocking' => 0,
        'minute' => 'R',
        'hour' => '7',
        'day' => '*',
        'month' => '*',
        'dayofweek' => '1',
    ],
];
