SELECT parentcontextid, showinsubcontexts FROM {block_instances}
WHERE blockname = 'umplugin' AND pagetypepattern NOT LIKE 'my-%'
