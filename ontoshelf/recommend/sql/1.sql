-- A verdict outlives the vendor's list that it was given on, so it keeps the book's words.
CREATE TABLE feedback (
    query_key TEXT NOT NULL,
    book INTEGER NOT NULL,
    query TEXT NOT NULL,
    verdict TEXT NOT NULL CHECK (verdict IN ('relevant', 'irrelevant', 'ordered')),
    isbn TEXT NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    given_at TEXT NOT NULL,
    PRIMARY KEY (query_key, book)
);

-- Queries that a cataloguer has accepted or dismissed as a term.
CREATE TABLE settled_queries (
    query_key TEXT PRIMARY KEY
) WITHOUT ROWID;
