import datetime as dt

from tools.context.tuning import GraphSettings
from tools.result import Window


def test_the_views_of_an_empty_workspace_are_empty(legajo):
    assert legajo.context_graph.by_source().nodes == []
    assert legajo.context_graph.statistics().nodes == 0


def test_changing_the_threshold_relinks_at_once(practice, legajo):
    def links(threshold):
        legajo.services.workspace.preferences.set(GraphSettings(alpha=0, threshold=threshold))
        picture = legajo.context_graph.by_source()
        titles = {node.id: node.label for node in picture.nodes}
        return {frozenset((titles[link.source], titles[link.target])) for link in picture.links}

    assert links(1.0) == set()
    assert frozenset(("Consulta de Pilar", "Consulta de Ramiro")) in links(0.6)
    assert legajo.context_graph.statistics().components < 5


def test_a_view_is_filtered_by_date(practice, legajo):
    september = Window(start=dt.date(2024, 9, 1), end=dt.date(2024, 10, 1))

    labels = {node.label for node in legajo.context_graph.fragments(september).nodes}

    assert labels == {"Consulta de Ramiro", "Consulta de Sonia"}
    assert legajo.context_graph.statistics(september).sources == 2


def test_the_answer_tree_has_the_question_at_its_root(practice, legajo):
    question = "¿Qué casos hay sobre desahucios?"

    tree = legajo.context_graph.answer_tree(question, practice.find(question).evidence)

    assert [node.label for node in tree.nodes] == [question, "Consulta de Pilar", "Consulta de Ramiro"]
    assert {link.source for link in tree.links} == {"question"}
