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

CREATE TABLE crawl_topics (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    plan TEXT NOT NULL  -- JSON: seeds, keywords, limits and the rest of a Plan
);

CREATE TABLE crawl_samples (
    topic INTEGER NOT NULL REFERENCES crawl_topics ON DELETE CASCADE,
    name TEXT NOT NULL,
    text TEXT NOT NULL
);

-- The URL tuple (type, URL, topic, status, crawl time), with what a revisit needs.
CREATE TABLE crawl_urls (
    id INTEGER PRIMARY KEY,
    topic INTEGER NOT NULL REFERENCES crawl_topics ON DELETE CASCADE,
    url TEXT NOT NULL,
    kind TEXT NOT NULL DEFAULT 'leaf',
    status TEXT NOT NULL DEFAULT 'queued',
    detail TEXT NOT NULL DEFAULT '',  -- why it failed, or where it moved
    depth INTEGER NOT NULL,
    anchor TEXT NOT NULL DEFAULT '',  -- the terms of the fullest link to it
    position INTEGER,  -- 1 for the first page that the topic fetched
    membership REAL,
    page INTEGER REFERENCES pages,  -- set while the topic keeps it
    crawled_at REAL,
    due_at REAL,
    etag TEXT NOT NULL DEFAULT '',
    last_modified TEXT NOT NULL DEFAULT '',
    digest TEXT NOT NULL DEFAULT '',
    history TEXT NOT NULL DEFAULT '[]',  -- JSON: [seconds between two visits, changed?]
    failures INTEGER NOT NULL DEFAULT 0,
    UNIQUE (topic, url)
);
CREATE INDEX crawl_urls_by_page ON crawl_urls (page) WHERE page IS NOT NULL;

-- What the latest pages taught the frontier, so that the next crawl starts as wise.
CREATE TABLE crawl_lessons (
    id INTEGER PRIMARY KEY,
    url INTEGER NOT NULL UNIQUE REFERENCES crawl_urls ON DELETE CASCADE,
    membership REAL NOT NULL,
    terms TEXT NOT NULL,  -- JSON: {term: count}
    links TEXT NOT NULL  -- JSON: [URL id, terms around the link]
);

-- Hosts that asked to be left alone for a while.
CREATE TABLE crawl_pauses (
    host TEXT PRIMARY KEY,
    until REAL NOT NULL
) WITHOUT ROWID;
