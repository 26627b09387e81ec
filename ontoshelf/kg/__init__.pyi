from .backend import Backend as Backend
from .books import BookSource as BookSource
from .build import SubjectsWriter as SubjectsWriter, write_books as write_books
from .clustering.clusters import Cluster as Cluster
from .clustering.features import sample_books as sample_books
from .graph import Graph as Graph
from .matching import Matcher as Matcher
from .settings import GraphSettings as GraphSettings
from .sparql.examples import examples as examples, find_example as find_example
from .sparql.protocol import (
    FORMAT_NAMES as FORMAT_NAMES,
    GRAPH_FORMATS as GRAPH_FORMATS,
    JSON as JSON,
    JSON_LD as JSON_LD,
    TURTLE as TURTLE,
    Answer as Answer,
    BusyError as BusyError,
    NotAcceptableError as NotAcceptableError,
    ServerError as ServerError,
    negotiate as negotiate,
    service_description as service_description,
)
from .sparql.sandbox import MAX_WAITING_QUERIES as MAX_WAITING_QUERIES
from .subjects import Select as Select, SubjectNode as SubjectNode
from .vocabulary import PREFIXES as PREFIXES
