from . import from_holdings as from_holdings, from_pages as from_pages
from .arrays import (
    Array as Array,
    best as best,
    distinct as distinct,
    find as find,
    highest as highest,
)
from .assigning import (
    Assigner as Assigner,
    Classifiers as Classifiers,
    Source as Source,
    mentioned as mentioned,
)
from .catalogued import Catalogued as Catalogued
from .changes import SubjectChanges as SubjectChanges
from .embeddings import (
    Vectors as Vectors,
    VectorWriter as VectorWriter,
    encoding_ahead as encoding_ahead,
)
from .features import class_names as class_names, fields as fields, text_fields as text_fields
from .index import BookIndex as BookIndex, Index as Index
from .keys import Bag as Bag, grams as grams, key_of as key_of, names as names
from .labels import Labels as Labels, names_of as names_of, write_labels as write_labels
from .mentions import Mentions as Mentions, NameWords as NameWords
from .phrases import (
    sample_for_phrases as sample_for_phrases,
    spans as spans,
    write_phrases as write_phrases,
)
from .pooling import compete as compete
from .postings import Entries as Entries
from .segments import Indexer as Indexer, Part as Part
from .svm import Trainer as Trainer
from .words import Whole as Whole
from .writer import (
    SURE as SURE,
    IndexWriter as IndexWriter,
    Provenance as Provenance,
    indexed_digests as indexed_digests,
)
