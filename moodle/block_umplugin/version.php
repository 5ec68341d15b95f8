<?php
/**
 * Version details.
 *
 * @package block_umplugin
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

defined('MOODLE_INTERNAL') || die();

$plugin->component = 'block_umplugin';
$plugin->version = 2027010201;
$plugin->requires = 2022112800; // Moodle 4.1.
$plugin->maturity = MATURITY_BETA;
$plugin->release = '0.2.0';
