import pytest


def test_an_example_gives_a_table_and_a_file_that_excel_reads(client):
    page = client.page("/query", example="inferred-links")
    assert "医学影像分割 图像分割" in page.texts("tbody tr")
    file = page.press("CSV").response
    assert file.data.startswith(b"\xef\xbb\xbf")
    assert "医学影像分割,图像分割" in file.text


@pytest.mark.parametrize(
    ("query", "selector", "text"),
    [
        ("ASK { ?s ?p ?o }", "pre", "true"),
        ('CONSTRUCT { <urn:a> <urn:b> "<i>" } {}', "pre", '"<i>"'),
        ("SELECT nonsense", ".problem", "syntax error"),
    ],
)
def test_other_answers(client, query, selector, text):
    page = client.page("/query").press("Run", query=query)
    assert text in page.text(selector)
    assert page.text("textarea") == query
