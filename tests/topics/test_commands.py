def test_listing_topics_and_terms(library, cli):
    found = cli.json("topics", "--pages", "--trace")
    finance = library.topic_of("finance")
    assert {topic["id"]: topic["words"] for topic in found["topics"]}[finance.id] == [
        *finance.words
    ]
    assert {"url": "https://example.org/finance/20", "topic": finance.id} in found["pages"]
    assert [step["topics"] for step in found["trace"] if step["chosen"]] == [3]
    terms = cli.json("terms", "--topic", finance.id, "--limit", 2)
    assert [term["topic"] for term in terms["terms"]] == [finance.id] * 2
    assert terms["total"] > 2
    assert "货币政策" in cli("terms", "--find", "货币").stdout
    assert "dated pages" in cli("terms", "--rising").stdout


def test_editing(library, cli):
    cli.json("topic", "rename", 1, "[red]金融", "--by", "李")
    cli.json("topic", "hide", 1)
    assert "[red]金融 (hidden)" in cli("topics", "--all").stdout
    assert cli.json("topic", "undo")["action"] == "hide"
    assert "李" in cli("topic", "history").stdout
    wrong = cli("topic", "show", 99)
    assert (wrong.returncode, "There is no topic 99" in wrong.stderr) == (1, True)


def test_before_a_build(cli):
    assert cli.json("topics", "--pages") == {"topics": [], "pages": []}
    assert "ontoshelf build" in cli("topics").stdout
