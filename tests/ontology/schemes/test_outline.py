from ontoshelf.ontology.schemes.outline import outline


def test_a_new_workspace_has_a_top_in_both_languages(library):
    graph = library.build()
    assert graph.parents("Civil engineering") == {"工学"}
    assert len(library.ontology.tree(depth=0)) == 14 + 22
    assert {"土木工程", "Industrial technology"} <= library.ontology.labels()


def test_every_discipline_has_its_category():
    scheme = outline()
    assert all(parent in scheme.subjects for _, parent in scheme.links)


def test_it_yields_to_a_scheme_and_does_not_change_its_shape(library):
    library.scheme("notation,label,broader\nO,数理科学和化学,\nO1,数学,O\nZ,综合图书,\n")
    graph = library.build()
    assert graph.parents("数学") == {"数理科学和化学"}
    assert "综合性图书" not in graph.names()
    assert graph.parents("物理学") == {"理学"}


def test_an_english_class_that_takes_its_place_is_still_found_in_chinese(library):
    library.terms("Chemistry")
    library.headings("有机化学")
    assert library.build().parents("有机化学") == {"Chemistry"}


def test_a_bare_term_takes_the_outlines_place(library):
    library.terms("civil engineering", "engineering")
    graph = library.build()
    assert graph.parents("civil engineering") == {"engineering"}
    assert "土木工程" not in graph.names()
