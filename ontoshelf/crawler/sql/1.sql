CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    site TEXT NOT NULL,  -- whose template it shares; '' for text that had none
    retired INTEGER NOT NULL DEFAULT 0,
    duplicate_of INTEGER REFERENCES pages,
    media_type TEXT NOT NULL,
    size INTEGER NOT NULL,
    fetched_at REAL NOT NULL,
    changed_at REAL NOT NULL,
    digest TEXT NOT NULL,
    title TEXT NOT NULL,
    author TEXT NOT NULL,
    organisation TEXT NOT NULL,
    date TEXT,
    text TEXT NOT NULL  -- last, so that reading the other columns skips it
);
CREATE INDEX pages_by_original ON pages (duplicate_of) WHERE duplicate_of IS NOT NULL;
CREATE INDEX pages_by_site ON pages (site) WHERE NOT retired AND duplicate_of IS NULL;
CREATE VIEW live_pages AS SELECT * FROM pages WHERE NOT retired AND duplicate_of IS NULL;

-- A few hashes of each live page, by which its near-duplicates find it.
CREATE TABLE page_sketches (
    hash INTEGER NOT NULL,
    page INTEGER NOT NULL REFERENCES pages,
    PRIMARY KEY (hash, page)
) WITHOUT ROWID;
CREATE INDEX page_sketches_by_page ON page_sketches (page);

CREATE TABLE page_sites (
    site TEXT PRIMARY KEY,
    repeated TEXT NOT NULL DEFAULT '[]',  -- JSON: the lines of its template
    stale INTEGER NOT NULL  -- its pages changed since those were found
) WITHOUT ROWID;
