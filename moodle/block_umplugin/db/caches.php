<?php
/**
 * Cache definitions.
 *
 * @package block_umplugin
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

defined('MOODLE_INTERNAL') || die();

$definitions = [
    'outage' => ['mode' => cache_store::MODE_APPLICATION, 'simplekeys' => true, 'simpledata' => true],
];
