<?php
// Just enough of Moodle for the block's viewer class. Reads a situation as JSON, and prints the signed token.

namespace core\session {
    class manager {
        public static function is_loggedinas() {
            return isset($GLOBALS['USER']->loginascontext);
        }
    }
}

namespace {
    const SITEID = 1, SEPARATEGROUPS = 1, CONTEXT_COURSE = 50;
    $situation = json_decode(stream_get_contents(STDIN));
    $USER = (object) ['id' => $situation->user, 'loginascontext' => $situation->loginascontext ?? null];
    $CFG = (object) ['wwwroot' => 'https://moodle.example.org', 'messaging' => 1, 'contextlocking' => 1];

    class context { public $locked = false, $path = '/1/2'; }
    class context_course extends context {
        public static function instance($id) {
            $context = new self();
            $context->locked = $GLOBALS['situation']->frozen ?? false;
            return $context;
        }
    }
    class core_plugin_manager {
        public static function instance() { return new self(); }
        public function get_enabled_plugins($type) { return $GLOBALS['situation']->blocks ?? ['umplugin' => 'umplugin']; }
    }
    class context_system { public static function instance() { return 'system'; } }
    class core_date { public static function get_user_timezone() { return 'Europe/Madrid'; } }
    class cm_info {
        public $effectivegroupmode = 0, $uservisible = true, $listed = true, $stealth = false, $context = 'module';
        public function is_visible_on_course_page() { return $this->listed; }
        public function is_stealth() { return $this->stealth; }
    }
    class course_modinfo {
        public function get_cms() {
            $modules = [];
            foreach ($GLOBALS['situation']->modules as $id => $values) {
                $modules[$id] = new cm_info();
                foreach ($values as $name => $value) {
                    $modules[$id]->$name = $value;
                }
            }
            return $modules;
        }
    }

    function get_config() { return ''; }
    function is_siteadmin() { return false; }
    function isloggedin() { return true; }
    function isguestuser() { return $GLOBALS['USER']->id == 1; }
    function can_access_course() { return $GLOBALS['situation']->enrolled ?? true; }
    function has_capability($name, $context) {
        return in_array($name, $GLOBALS['situation']->capabilities) && $context !== 'overridden';
    }
    function has_all_capabilities($names, $context) { return !array_diff($names, $GLOBALS['situation']->capabilities); }
    function get_fast_modinfo($course) { return new course_modinfo(); }
    function groups_get_user_groups($course) { return [$GLOBALS['situation']->groups]; }
    function current_language() { return 'es_mx'; }
    function sesskey() { return 'Session0Key'; }

    require("$argv[1]/classes/token.php");
    require("$argv[1]/classes/rollout.php");
    require("$argv[1]/classes/viewer.php");
    $claims = \block_umplugin\viewer::claims((object) ['id' => 2, 'groupmode' => $situation->groupmode ?? 0]);
    if ($situation->across ?? false) {
        exit(\block_umplugin\token::sign_across(['course' => null, 'role' => 'manager', 'across' => [['courses' => $situation->across] + $claims]] + $claims, $argv[2]));
    }
    echo $claims ? \block_umplugin\token::sign($claims, $argv[2]) : '';
}
