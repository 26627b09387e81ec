CREATE TABLE schemes (
    name TEXT PRIMARY KEY,
    digest TEXT NOT NULL,  -- of the three columns below
    subjects TEXT NOT NULL,  -- JSON
    links TEXT NOT NULL,  -- JSON
    axioms TEXT NOT NULL,  -- N-Triples
    classes INTEGER NOT NULL,
    imported_at TEXT NOT NULL
);

-- What each page says of hypernyms, so that a build reads only the pages that changed.
CREATE TABLE page_mentions (
    digest TEXT PRIMARY KEY,  -- of the page's text and the reader's version
    mentions TEXT NOT NULL  -- JSON
);

-- The subjects that builds have published, other than schemes' own, so that an IRI still leads
-- somewhere once another subject has taken its name.
CREATE TABLE issued_subjects (
    id TEXT PRIMARY KEY,
    label TEXT NOT NULL,
    origin TEXT NOT NULL,
    digest TEXT NOT NULL  -- of its description when that last passed the shapes
) WITHOUT ROWID;

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL,
    names TEXT NOT NULL,  -- JSON: what it spoke of, as that was labelled then
    edits TEXT NOT NULL,  -- JSON
    made_by TEXT NOT NULL,
    made_at TEXT NOT NULL,
    undone_by TEXT,
    undone_at TEXT
);

-- What each exported file held, to tell a cataloguer's edits from what was learned since.
CREATE TABLE ontology_exports (
    version TEXT PRIMARY KEY,
    base TEXT NOT NULL,
    content BLOB NOT NULL  -- N-Triples, compressed
);

-- The export that each imported file came from, so that its edits are applied only once.
CREATE TABLE ontology_returns (
    decision INTEGER PRIMARY KEY REFERENCES decisions,
    version TEXT NOT NULL REFERENCES ontology_exports
);
