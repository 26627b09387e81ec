import pytest

from ontoshelf.errors import InputError
from ontoshelf.ontology.names import PREFIXES


def test_a_check_with_nothing_to_check_does_not_pass(library):
    library.build()
    other = library.file("other.ttl", "<urn:x:a> <urn:x:b> <urn:x:c> .")
    with pytest.raises(InputError, match="no OWL classes"):
        library.ontology.validate(other)
    with pytest.raises(InputError, match="no SHACL shapes"):
        library.ontology.validate(shapes=[other])


@pytest.mark.parametrize(
    "rule", ["sh:closed true", "sh:property [ sh:path os:scheme ; sh:maxCount 0 ]"]
)
def test_a_librarys_shapes_see_what_the_built_in_ones_ignore(library, rule):
    library.build()
    target = f"<{library.ontology.tree('0703')[0].iri}>"
    allowed = "rdf:type rdfs:label rdfs:subClassOf skos:notation skos:altLabel os:origin"
    prefixes = "".join(f"@prefix {name}: <{iri}> . " for name, iri in PREFIXES.items())
    shapes = library.file(
        "own.ttl",
        f"{prefixes} @prefix sh: <http://www.w3.org/ns/shacl#> . <urn:x:s> sh:targetNode {target} ;"
        f" {rule} {f'; sh:ignoredProperties ( {allowed} )' * ('closed' in rule)} .",
    )
    findings = library.ontology.validate(shapes=[shapes]).findings
    assert [finding.subject for finding in findings] == ["0703 化学"]
