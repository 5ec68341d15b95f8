u.firstname, u.lastname, COALESCE(u.middlename, '') AS middlename, COALESCE(u.alternatename, '') AS alternatename,
COALESCE(u.firstnamephonetic, '') AS firstnamephonetic, COALESCE(u.lastnamephonetic, '') AS lastnamephonetic
