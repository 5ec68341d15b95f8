<?php
// Just enough of Moodle for the outbox and the digest. Reads a situation as JSON, and prints what was sent.

namespace core_message {
    class api {
        public static function can_send_message($to, $from) { return !in_array($to, $GLOBALS['situation']['blocking'] ?? []); }
        public static function get_conversation_between_users($users) { return $users[1]; }
    }
}

namespace core\lock {
    class lock_config {
        public static function get_lock_factory($name) { return new self(); }
        public function get_lock($key, $seconds) { return $this; }
        public function release() {}
    }
}

namespace core\task { abstract class scheduled_task {} }
namespace core\message { class message extends \stdClass {} }

namespace block_umplugin\event {
    class message_sent {
        public static function create($data) { return new self(); }
        public function trigger() {}
    }
}

namespace block_umplugin {
    class service {
        const SITE_CLAIMS = ['sub' => '0'];
        public static function is_configured() { return true; }
        public static function request($method, $path, $claims, $form = '') {
            $GLOBALS['done']['reports'][] = $form;
            $answer = $GLOBALS['situation']['answers']["{$claims['sub']} $path"] ?? '';
            return new response(200, $answer, ['Server' => 'umplugin']);
        }
    }
    class viewer {
        public static function claims($course) { return ['sub' => (string) $GLOBALS['USER']->id, 'role' => 'teacher']; }
    }
}

namespace {
    const DAYSECS = 86400, FORMAT_HTML = 1, SITEID = 1;

    $situation = json_decode(stream_get_contents(STDIN), true);
    $done = ['messages' => [], 'notifications' => [], 'reports' => [], 'preferences' => []];
    $USER = (object) ['id' => 2];
    $CFG = (object) ['dirroot' => $argv[2]];
    $DB = new class {
        public function get_record($table, $where) { return (object) ['id' => $where['id'], 'fullname' => "Course {$where['id']}"]; }
        public function get_fieldset_select($table, $field, $where, $values) {
            return array_column(array_filter($GLOBALS['done']['messages'], fn($sent) => $sent[0] === $values[0]), 1);
        }
    };

    class moodle_exception extends Exception { public function __construct($code) { parent::__construct($code); } }
    class context_course { public static function instance($id) { return $id; } }
    class core_php_time_limit { public static function raise($seconds) {} }
    class html_writer { public static function tag($name, $content) { return "<$name>$content</$name>"; } }
    class core_user {
        public static function get_user($id) {
            return (object) ['id' => $id, 'deleted' => 0, 'suspended' => in_array($id, $GLOBALS['situation']['suspended'] ?? [])];
        }
        public static function get_noreply_user() { return null; }
    }

    function is_enrolled($context, $user) { return !in_array($user->id, $GLOBALS['situation']['unenrolled'] ?? []); }
    function groups_is_member($group, $user) { return !in_array($user, $GLOBALS['situation']['moved'] ?? []); }
    function message_post_message($from, $to, $html, $format) { return array_push($GLOBALS['done']['messages'], [$to->id, $html]); }
    function message_send($message) { $GLOBALS['done']['notifications'][] = [$message->userto->id, $message->fullmessagehtml]; }
    function get_enrolled_users() { return array_map([core_user::class, 'get_user'], $GLOBALS['situation']['teachers']); }
    function get_user_preferences($name, $default, $user) { return $GLOBALS['done']['preferences'][$user] ?? $default; }
    function set_user_preference($name, $value, $user) { $GLOBALS['done']['preferences'][$user->id] = $value; }
    function cron_setup_user($user) { $GLOBALS['USER'] = $user; }
    function get_string($name) { return $name; }
    function format_string($text) { return $text; }
    function html_to_text($html) { return strip_tags($html); }

    foreach (['response', 'outbox', 'task/digest'] as $class) {
        require("$argv[1]/classes/$class.php");
    }
    // Each is done twice, as after a double click or a failed cron run.
    for ($time = 0; $time < 2; $time++) {
        if (isset($situation['outbox'])) {
            try {
                \block_umplugin\outbox::send((object) ['id' => 2], $situation['claims'], $situation['outbox']);
            } catch (moodle_exception $error) {
                $done['refused'] = $error->getMessage();
            }
        } else {
            (new \block_umplugin\task\digest())->execute();
        }
    }
    echo json_encode($done);
}
