SELECT value FROM {config_plugins} WHERE plugin = 'tool_log' AND name = 'enabled_stores'
