<?php
/**
 * Forwards a page, a download or a form to the service, and shows the answer in Moodle's layout.
 *
 * @package block_umplugin
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use block_umplugin\outbox;
use block_umplugin\service;
use block_umplugin\viewer;

require(__DIR__ . '/../../config.php');

$course = get_course(required_param('course', PARAM_INT));
$path = optional_param('path', '', PARAM_RAW);
$context = context_course::instance($course->id);
$PAGE->set_url('/blocks/umplugin/view.php', ['course' => $course->id, 'path' => $path]);

require_login($course, false);
$claims = viewer::claims($course);
if ($claims === null) {
    throw new required_capability_exception($context, 'block/umplugin:viewown', 'nopermissions', '');
}
// No segment may be dots alone, so the request cannot leave this course's routes. Two are the block's alone.
if (!preg_match('~^(\w[\w.-]*(/\w[\w.-]*)*)?$~D', $path) || in_array(basename($path), ['signals', 'sent'])) {
    throw new moodle_exception('invalidparameter', 'debug');
}

// The query and the form go on as they came: PHP's own parsing would rename fields and drop repeated ones.
$target = "/courses/$course->id/$path?" . ($_SERVER['QUERY_STRING'] ?? '');
if (strpos($path, 'export/') === 0 || $_SERVER['REQUEST_METHOD'] === 'POST') {
    // The user's other pages would otherwise wait for the session's lock until a download or an analysis is done.
    \core\session\manager::write_close();
}
if ($_SERVER['REQUEST_METHOD'] === 'POST') {
    require_sesskey();
    $response = service::request('POST', $target, $claims, file_get_contents('php://input'));
    if (!$response->failed() && $path === 'message' && $response->header('Content-Type') === 'application/json') {
        $response = outbox::send($course, $claims, json_decode($response->body, true, 8, JSON_THROW_ON_ERROR));
    }
} else {
    $response = service::request('GET', $target, $claims);
}

if (!$response->failed() && $response->status === 303) {
    redirect(new moodle_url($response->header('Location')));
}
if (!$response->failed() && $response->header('Content-Disposition')) {
    header('Content-Type: ' . $response->header('Content-Type'));
    header('Content-Disposition: ' . $response->header('Content-Disposition'));
    header('Cache-Control: private, no-store');
    header('X-Content-Type-Options: nosniff');
    echo $response->body;
    exit;
}

$title = s(rawurldecode($response->header('Umplugin-Title'))) ?: get_string('title', 'block_umplugin');
$PAGE->set_pagelayout('report');
$PAGE->set_title($title . ' | ' . format_string($course->shortname, true, ['context' => $context]));
$PAGE->set_heading($course->fullname);
$PAGE->set_cacheable(false);
http_response_code($response->failed() ? 503 : $response->status);
echo $OUTPUT->header();
echo $OUTPUT->heading($title);
echo $response->failed() ? $OUTPUT->notification(get_string('unavailable', 'block_umplugin'), 'warning', false) : $response->body;
echo $OUTPUT->footer();
