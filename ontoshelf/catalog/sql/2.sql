-- What a batch holds, which would otherwise be counted from all of its records.
ALTER TABLE batches ADD COLUMN books INTEGER NOT NULL DEFAULT 0;
ALTER TABLE batches ADD COLUMN vendors TEXT NOT NULL DEFAULT '[]';  -- JSON
UPDATE batches SET (books, vendors) = (
    SELECT count(DISTINCT identity), json_group_array(DISTINCT vendor)
    FROM records WHERE batch = batches.id
);

-- The latest books to be added, changed, removed, cancelled or ruled on.
CREATE TABLE changes (
    position INTEGER PRIMARY KEY,
    book INTEGER NOT NULL,
    keys TEXT NOT NULL  -- those it had, and those it has
);

-- What was worked out for the offers, such as their duplicates. It can be deleted at any time.
DROP TABLE duplicate_check;
CREATE TABLE derived (
    name TEXT PRIMARY KEY,
    basis TEXT NOT NULL,  -- all that it depends on, but for the books
    position INTEGER NOT NULL,  -- the last of the changes that it takes in
    rows TEXT NOT NULL  -- JSON
);
