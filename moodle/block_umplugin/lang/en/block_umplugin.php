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
 * English strings.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['cachedef_outage'] = 'When the service last failed to answer';
$string['categories'] = 'Categories';
$string['categories_desc'] = 'Their courses, and those below them, are analysed from the next run, and have Learning analytics in their navigation. So is any course to which a teacher adds the block.';
$string['checksettings'] = 'Check the connection';
$string['dashboardcourses'] = 'Courses on the Dashboard';
$string['dashboardcourses_desc'] = 'How many courses the block shows on the Dashboard, starting with the one visited last.';
$string['digestsubject'] = 'What is new in your courses';
$string['digesttask'] = 'Send teachers their weekly digest';
$string['event:class_viewed'] = 'Class analytics viewed';
$string['event:courses_viewed'] = 'Analytics across courses viewed';
$string['event:data_downloaded'] = 'Analytics downloaded';
$string['event:message_sent'] = 'Message sent from analytics';
$string['event:options_updated'] = 'Analytics options updated';
$string['event:record_updated'] = 'Analytics record of a student updated';
$string['event:student_viewed'] = 'Student analytics viewed';
$string['messageprovider:digest'] = 'Weekly digest of your courses';
$string['notconfigured'] = 'Enter the address of the service and its secret.';
$string['oncourses'] = 'Show the block in these courses';
$string['oncourses_desc'] = 'Places it once for all their course pages. With no category chosen, that is every course of the site.';
$string['ondashboards'] = 'Show the block on every Dashboard';
$string['ondashboards_desc'] = 'Students then see what is due and overdue in all their courses.';
$string['pagetimeout'] = 'Time limit for full pages (seconds)';
$string['pagetimeout_desc'] = 'How long a full page, a download or a privacy request waits for the service.';
$string['pluginname'] = 'Learning analytics (umplugin)';
$string['portlettimeout'] = 'Time limit for the block (milliseconds)';
$string['portlettimeout_desc'] = 'How long a course page waits for the service before it shows a notice instead.';
$string['privacy:metadata:digestsent'] = 'When the user last got a weekly digest.';
$string['privacy:metadata:messages'] = 'Messages that teachers write to students, and weekly digests, go through Moodle messaging.';
$string['privacy:metadata:service'] = 'The umplugin service, which this site runs, keeps a model of how each student works in a course.';
$string['privacy:metadata:service:activity'] = 'When the user opened each activity, posted, replied or submitted work. Message text and IP addresses are not kept.';
$string['privacy:metadata:service:history'] = 'When teachers wrote to the user and from which template, other contact, notes, excused work and being set aside. The text of a message is not kept.';
$string['privacy:metadata:service:identity'] = 'The user id, name, role and groups.';
$string['privacy:metadata:service:results'] = 'Grades and marks, the state of each task, and what is worked out from the activity: collaboration, habits, reasons for attention and recommendations.';
$string['privacy:metadata:service:signals'] = 'Reading time, scrolls and printing on pages and books, where the site has turned these on.';
$string['privacy:metadata:service:typed'] = 'Questionnaire answers, ratings, disputes and their answers, labels given by teachers, and a teacher’s own templates.';
$string['privacyfailed'] = 'The umplugin service did not complete the privacy request (HTTP status {$a}). Check the connection in the settings of the block, then repeat the request.';
$string['retryafter'] = 'Pause after a failure (seconds)';
$string['retryafter_desc'] = 'After the service fails to answer, course pages show the notice at once for this long.';
$string['secret'] = 'Secret';
$string['secret_desc'] = 'The secret that the service was started with, from its settings file or UMPLUGIN_SECRET.';
$string['serviceurl'] = 'Address of the service';
$string['serviceurl_desc'] = 'Where this server reaches <code>umplugin serve</code>. Browsers never connect to it. Use https if it is on another machine.';
$string['signals'] = 'Collect reading signals';
$string['signals_desc'] = 'Count how long students keep a page or book in view, how often they scroll, and whether they print it. Students see these counts in their model. Tell them before you turn this on.';
$string['signalsperminute'] = 'Reading reports a minute';
$string['signalsperminute_desc'] = 'How many reports of reading signals are accepted from one session in a minute.';
$string['status'] = 'Status of learning analytics';
$string['status:checked'] = 'Up to date at';
$string['status:failed'] = 'Failed';
$string['status:lastrun'] = 'The last run ended on {$a->time}. Courses up to date: {$a->fresh}.';
$string['status:norun'] = 'The service answers and accepts the secret, but no run has ended yet.';
$string['status:overdue'] = 'No run has ended since {$a->time}. Check the cron job of umplugin.';
$string['status:stale'] = 'Out of date';
$string['status:troubles'] = 'Courses that failed: {$a->failed}; out of date: {$a->stale}; not analysed yet: {$a->waiting}.';
$string['status:versions'] = 'The versions differ: the block is {$a->block}, the service {$a->service} and the last run {$a->run}. Finish the upgrade, and restart the service.';
$string['status:waiting'] = 'Not analysed yet';
$string['title'] = 'Learning analytics';
$string['umplugin:addinstance'] = 'Add a learning analytics block';
$string['umplugin:configure'] = 'Change the learning analytics options of a course';
$string['umplugin:myaddinstance'] = 'Add a learning analytics block to the Dashboard';
$string['umplugin:viewclass'] = 'View the learning analytics of students';
$string['umplugin:viewcourses'] = 'View learning analytics across courses';
$string['umplugin:viewown'] = 'View own learning analytics';
$string['unavailable'] = 'Learning analytics are not available just now. Try again in a few minutes.';
$string['unreachable'] = 'The service does not answer at this address. Start <code>umplugin serve</code>, or correct the address.';
$string['wholesite'] = 'The whole site';
$string['wrongsecret'] = 'The service refuses the token. Enter the secret that it was started with, and check that both clocks are right.';
