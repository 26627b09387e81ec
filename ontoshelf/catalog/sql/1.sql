-- One import of one file, or one committed order.
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    digest TEXT NOT NULL,  -- of the file and the options it was read with
    created TEXT NOT NULL
);

-- How to read the original fields of a batch's records.
CREATE TABLE layouts (
    id INTEGER PRIMARY KEY,
    batch INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    format TEXT NOT NULL,
    headings TEXT NOT NULL  -- JSON
);

-- What one batch says of one book. Earlier records stay, so that removing a batch undoes it.
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    batch INTEGER NOT NULL,
    layout INTEGER NOT NULL,
    identity INTEGER NOT NULL,  -- a hash, the same for every record of the book
    keys TEXT NOT NULL,  -- under which duplicates are looked for
    title TEXT NOT NULL,
    source_id TEXT NOT NULL,
    subtitle TEXT NOT NULL,
    volume TEXT NOT NULL,
    volume_title TEXT NOT NULL,
    series TEXT NOT NULL,
    author TEXT NOT NULL,
    translator TEXT NOT NULL,
    edition TEXT NOT NULL,
    isbn TEXT NOT NULL,
    bad_isbn TEXT NOT NULL,
    publisher TEXT NOT NULL,
    year INTEGER,
    month INTEGER,
    language TEXT NOT NULL,
    summary TEXT NOT NULL,
    audience TEXT NOT NULL,
    binding TEXT NOT NULL,
    pages INTEGER,
    height INTEGER,
    volumes INTEGER NOT NULL,
    vendor TEXT NOT NULL,
    order_number TEXT NOT NULL,
    currency TEXT NOT NULL,
    copies INTEGER,
    fund TEXT NOT NULL,
    location TEXT NOT NULL,
    other_isbns TEXT NOT NULL,  -- these three hold one value a line
    classes TEXT NOT NULL,
    subjects TEXT NOT NULL,
    price TEXT,  -- money is text, to stay exact
    discount TEXT,
    cancelled INTEGER NOT NULL,
    original TEXT  -- cells or MARC fields, with U+001E between them; not kept for holdings
);
CREATE INDEX records_by_batch ON records (batch);

-- Each book, and its latest record. Narrow, so that a million are scanned in a second.
CREATE TABLE books (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    identity INTEGER NOT NULL UNIQUE,
    record INTEGER NOT NULL,
    keys TEXT NOT NULL,
    cancelled INTEGER NOT NULL DEFAULT 0  -- by a librarian, whatever the files say
);
CREATE INDEX books_by_kind ON books (kind);

-- Librarians' verdicts on duplicates. They name books by content, so they outlast any list.
CREATE TABLE rulings (
    offer TEXT NOT NULL,
    other TEXT NOT NULL,  -- 'duplicate'; or 'sound', and each record that it does not duplicate
    PRIMARY KEY (offer, other)
) WITHOUT ROWID;

-- The last check for duplicates: derived, and redone when the revision it was made for is past.
CREATE TABLE duplicate_check (
    revision TEXT NOT NULL,
    result TEXT NOT NULL  -- JSON
);
