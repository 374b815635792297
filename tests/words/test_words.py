import ast
import string

from pendweb.experiments.programming.texts import REMARKS
from pendweb.words import WORDS
from tests.sentences import calls, literals


def facts_of(call):
    """The names that a Refusal or Caution is given, or None where the code does not write them out."""
    if call.func.id == "Refusal":
        names = {keyword.arg for keyword in call.keywords}
        return None if None in names else names
    if len(call.args) == 1:
        return set()
    return {getattr(key, "value", None) for key in call.args[1].keys} if isinstance(call.args[1], ast.Dict) else None


def test_every_refusal_and_caution_has_a_sentence_and_the_facts_to_fill_it():
    raised = [(code, facts_of(call)) for _, call in calls("Refusal", "Caution") for code in literals(call.args[0])]
    assert len(raised) > 50
    sentences = WORDS | REMARKS
    assert {code for code, _ in raised} - sentences.keys() == set()
    for code, facts in raised:
        wanted = {name for _, name, _, _ in string.Formatter().parse(sentences[code]) if name}
        # A file's name is added where the file is read.
        assert facts is None or None in facts or wanted <= facts | {"name"}, code


def test_no_sentence_is_assembled_before_it_is_translated():
    assembled = (ast.JoinedStr, ast.BinOp)
    assert [(path, call.lineno) for path, call in calls("say", "phrase") if isinstance(call.args[0], assembled)] == []
