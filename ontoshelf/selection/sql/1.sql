-- Readers' requests (荐购). Who asked is not kept.
CREATE TABLE requests (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,  -- of the file's row, so that a repeated import adds nothing
    title TEXT NOT NULL,
    author TEXT NOT NULL,
    isbn TEXT NOT NULL,
    edition TEXT NOT NULL
);

-- The latest draft, for `why` and `orders commit`. Both tables hold JSON.
CREATE TABLE draft (terms TEXT NOT NULL);
CREATE TABLE draft_rows (
    position INTEGER PRIMARY KEY,
    offer INTEGER NOT NULL UNIQUE,
    place INTEGER NOT NULL,  -- its verdict's
    words TEXT NOT NULL,  -- folded, to search in
    row TEXT NOT NULL
);

-- The offers that the active profile excludes: derived, and redone when its revision is past.
CREATE TABLE excluded_offers (
    revision TEXT NOT NULL,
    ids TEXT NOT NULL  -- JSON
);
