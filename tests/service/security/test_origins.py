import re

import pytest

from ontoshelf.service.security import access


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("127.0.0.1:8000", 200),
        ("LOCALHOST", 200),
        ("[::1]:8000", 200),
        ("rebound.example", 400),
        ("localhost.rebound.example", 400),
        ("192.0.2.7", 400),
    ],
)
def test_only_loopback_names_are_answered(empty, host, status):
    for path in ("/", "/api/status", "/healthz"):
        assert empty.get(path, headers={"Host": host}).status_code == status


def test_a_service_on_the_network_answers_to_its_names_and_addresses(visit, workspace):
    client = visit(workspace, '[service]\nhosts = ["Books.example.edu"]', host="0.0.0.0")
    hosts = ("books.example.edu", "192.0.2.7:8000", "rebound.example")
    answers = [client.get("/healthz", headers={"Host": host}).status_code for host in hosts]
    assert answers == [200, 200, 400]


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Origin": "http://localhost:9000"},
        {"Origin": "http://localhost:9000"},
        {"Origin": "null"},
    ],
)
def test_every_write_is_refused_to_another_site(empty, headers):
    refused = 0
    for rule in empty.application.url_map.iter_rules():
        if access.PARTS.keys().isdisjoint([rule.endpoint, rule.endpoint.partition(".")[0]]):
            for method in rule.methods - {"GET", "HEAD", "OPTIONS"}:
                path = re.sub("<.*?>", "1", rule.rule)
                assert empty.open(path, method=method, headers=headers).status_code == 403, rule
                refused += 1
    assert refused > 40


@pytest.mark.parametrize(
    "headers", [{}, {"Sec-Fetch-Site": "same-origin"}, {"Origin": "http://localhost"}]
)
def test_our_own_pages_and_programs_may_write(empty, headers):
    assert empty.delete("/api/requests", headers=headers).status_code == 204


@pytest.mark.parametrize("path", ["/", "/missing", "/api/status", "/static/icon.svg"])
def test_every_response_has_a_strict_policy(empty, path):
    headers = empty.get(path).headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "Access-Control-Allow-Origin" not in headers


@pytest.mark.parametrize("target", ["//a.example", "/\\a.example", "https://a.example", "/\t/a.b"])
def test_a_form_leads_back_only_to_our_own_pages(empty, target):
    assert empty.get("/language/en", query_string={"next": target}).location == "/"


def test_another_site_cannot_fill_the_record_with_exports(empty):
    assert (
        empty.get("/api/ontology/file", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    )


@pytest.mark.parametrize(
    ("origin", "allowed"), [("http://127.0.0.1:3333",) * 2, ("https://a.example", None)]
)
def test_only_a_local_openrefine_may_read_reconciliation(empty, origin, allowed):
    assert (
        empty.get("/reconcile", headers={"Origin": origin}).access_control_allow_origin == allowed
    )
