<?php
/**
 * Callbacks that Moodle finds by name.
 *
 * @package block_umplugin
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

/**
 * Loads the reading signals on Moodle 4.1 to 4.3. Later versions use db/hooks.php and skip this.
 */
function block_umplugin_before_footer(): string {
    return \block_umplugin\footer::script();
}
