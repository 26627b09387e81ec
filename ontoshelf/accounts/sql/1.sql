CREATE TABLE accounts (
    name TEXT PRIMARY KEY,  -- folded
    password TEXT NOT NULL,  -- scrypt, with its salt and cost
    created TEXT NOT NULL
);

-- API tokens and browsers' sessions. Only a digest is kept, so a backup opens nothing.
CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    account TEXT NOT NULL REFERENCES accounts (name) ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    created TEXT NOT NULL,
    expires REAL  -- Unix time; only a session has one
);
