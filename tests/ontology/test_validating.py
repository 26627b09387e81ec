import pytest

from ontoshelf.errors import InputError


def test_a_check_with_nothing_to_check_does_not_pass(library):
    library.build()
    other = library.file("other.ttl", "<urn:x:a> <urn:x:b> <urn:x:c> .")
    with pytest.raises(InputError, match="no OWL classes"):
        library.ontology.validate(other)
    with pytest.raises(InputError, match="no SHACL shapes"):
        library.ontology.validate(shapes=[other])
