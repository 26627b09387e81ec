-- The excluded offers are kept with the catalogue's derived rows.
DROP TABLE excluded_offers;

CREATE INDEX draft_rows_by_place ON draft_rows (place);
