SELECT name, value FROM {config_plugins}
WHERE (plugin = 'tool_log' AND name = 'enabled_stores') OR (plugin = 'logstore_database' AND name = 'dbtable')
   OR (plugin = 'block_umplugin' AND name = 'categories')
