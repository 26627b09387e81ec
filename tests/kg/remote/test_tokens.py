import pytest

from ontoshelf.errors import InputError
from ontoshelf.kg.remote import tokens

XSD = "http://www.w3.org/2001/XMLSchema#"


def sent(text):
    tokens.check(words := tokens.tokens(text))
    return " ".join(words)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("PREFIX a: <a:> # DEFINE x\nASK{a:b a:c.d a:e\\-f.}", "ASK { <a:b> <a:c.d> <a:e-f> . }"),
        (
            "BASE <http://e.org/> ASK { <a> ^<b>* 1.5 }",
            "ASK { <http://e.org/a> ^ <http://e.org/b> * 1.5 }",
        ),
        ("ASK { $s <a:p> '''\"#\n'''@zh, '\\u4e2d' }", 'ASK { ?s <a:p> "\\"#\\n"@zh , "中" }'),
        ("ASK { ?书 <a:p> 1. FILTER(?a<=-1) }", "ASK { ?u_e4b9a6 <a:p> 1 . FILTER ( ?a <= -1 ) }"),
        (
            "ASK { <a:s> (<a:p>|<a:q>) [ <a:r> (1) ] }",
            "ASK { <a:s> ( <a:p> | <a:q> ) [ <a:r> ( 1 ) ] }",
        ),
        ("ASK { FILTER xsd:integer(1) }", f"ASK {{ FILTER <{XSD}integer> ( 1 ) }}"),
    ],
)
def test_a_query_is_sent_in_plain_words(text, plain):
    assert sent(text) == plain


@pytest.mark.parametrize(
    "text",
    [
        "SELECT (<bif:length>('a') AS ?n) {}",
        "PREFIX s: <SQL:> SELECT * { FILTER s:anything() }",
        "PREFIX b: <bi\\u0066:> ASK { ?o b:contains 'a' }",
        "ASK { ?s <http://www.openlinksw.com/schemas/bif#contains> 'a' }",
        "ASK { FILTER (true || <a:own>(1)) }",
        "SELECT * { ?s ?p ?o } ORDER BY <a:own> (?s)",
    ],
)
def test_a_servers_own_functions_are_refused(text):
    with pytest.raises(InputError, match="not standard SPARQL"):
        sent(text)


def test_a_typed_literal_must_look_like_a_value():
    assert sent("ASK { ?s ?p 'a b'^^xsd:string, '2020-01-01'^^xsd:date }")
    with pytest.raises(InputError, match="is not a value of"):
        sent("ASK { ?s ?p '1 or 2'^^xsd:integer }")


def test_what_two_parsers_could_read_differently_is_refused():
    with pytest.raises(InputError, match="Put spaces"):
        sent("ASK { FILTER (?a<?b&&?c>?d) }")
