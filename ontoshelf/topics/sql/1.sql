-- The phrases of each page and sampled holding. It only saves reading them again.
CREATE TABLE phrase_counts (
    id INTEGER PRIMARY KEY,  -- a page's id, or minus a book's
    digest TEXT NOT NULL,
    codes BLOB NOT NULL,  -- little-endian 32-bit integers, numbered by the phrasebook
    size INTEGER NOT NULL,
    synonyms TEXT NOT NULL  -- JSON
);

-- The phrasebook, the topic model and what they were made from, as named values.
CREATE TABLE topic_state (
    name TEXT PRIMARY KEY,
    value BLOB NOT NULL
);

-- Every topic there has been, so that one that returns gets its id and label back.
CREATE TABLE topics (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label TEXT NOT NULL,  -- given when first seen
    position INTEGER,  -- its row in the current model; NULL once it has left
    words TEXT NOT NULL,  -- JSON: [key, label, weight], heaviest first
    trend REAL NOT NULL DEFAULT 0
);

-- The texts that the current model has taken in.
CREATE TABLE topic_texts (
    id INTEGER PRIMARY KEY,  -- as in phrase_counts
    digest TEXT NOT NULL,
    url TEXT,  -- NULL for a book
    topic INTEGER REFERENCES topics (id)  -- the main one; NULL if it has none of the model's words
);
CREATE INDEX topic_texts_by_topic ON topic_texts (topic, url);

CREATE TABLE topic_edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    topic INTEGER NOT NULL REFERENCES topics (id),
    action TEXT NOT NULL CHECK (action IN ('rename', 'hide', 'show')),
    label TEXT,
    made_by TEXT NOT NULL,
    made_at TEXT NOT NULL,
    undone_by TEXT,
    undone_at TEXT
);

CREATE TABLE terms (
    rank INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,
    parts TEXT NOT NULL,  -- JSON
    synonyms TEXT NOT NULL,  -- JSON
    score REAL NOT NULL,
    frequency INTEGER NOT NULL,
    topic INTEGER REFERENCES topics (id),
    trend REAL NOT NULL,
    pages BLOB NOT NULL  -- their ids, as little-endian 32-bit integers
);

-- Outlives the term, which may drop out of one build and be back in the next.
CREATE TABLE term_dates (
    key TEXT PRIMARY KEY,
    first_seen TEXT NOT NULL
) WITHOUT ROWID;
