"""OWL's own terms, in the groups that readers of axioms need."""

from ontoshelf.ontology.model import Text
from ontoshelf.ontology.names import OS, OWL, RDF, RDFS, SUBCLASS, XSD
from ontoshelf.ontology.rdf import is_blank


def _names(namespace: str, names: str) -> frozenset[str]:
    return frozenset(namespace + name for name in names.split())


OBJECT_PROPERTY, DATA_PROPERTY = OWL + "ObjectProperty", OWL + "DatatypeProperty"
INDIVIDUAL, DATATYPE = OWL + "NamedIndividual", RDFS + "Datatype"
DECLARATIONS = frozenset({OBJECT_PROPERTY, DATA_PROPERTY, INDIVIDUAL, DATATYPE})
OF_OBJECTS = _names(
    OWL,
    "InverseFunctionalProperty TransitiveProperty SymmetricProperty AsymmetricProperty "
    "ReflexiveProperty IrreflexiveProperty",
)
GROUPS = _names(OWL, "AllDisjointClasses AllDisjointProperties AllDifferent")
OF_CLASSES = _names(OWL, "equivalentClass disjointWith disjointUnionOf hasKey") | {SUBCLASS}
OF_PROPERTIES = _names(RDFS, "domain range subPropertyOf") | _names(
    OWL, "inverseOf equivalentProperty propertyDisjointWith propertyChainAxiom"
)
OF_INDIVIDUALS = _names(OWL, "sameAs differentFrom")
TAKE_INDIVIDUALS = OF_INDIVIDUALS | _names(OWL, "oneOf hasValue distinctMembers")
BUILT_IN = (OWL, RDF, RDFS, XSD)
# Neither OWL 2 DL nor HermiT has these.
FOREIGN_DATATYPES = _names(
    XSD,
    "date time duration dayTimeDuration yearMonthDuration gYear gYearMonth gMonth gMonthDay gDay",
)


def is_entity(node: str | Text) -> bool:
    """Whether a node is a name of the file's own, not one of OWL's or the schema's."""
    return isinstance(node, str) and not is_blank(node) and not node.startswith((*BUILT_IN, OS))
