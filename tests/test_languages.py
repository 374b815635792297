import re
import string

import pytest

from tests.sentences import LANGUAGES, catalogue, sentences

ENGLISH = sentences()
each_language = pytest.mark.parametrize(
    "code", sorted({"de", "es", "fr", "pt", *(path.stem for path in LANGUAGES.glob("*.json"))})
)


def kept_as_they_are(sentence):
    fields = {(name, specification) for _, name, specification, _ in string.Formatter().parse(sentence) if name}
    return fields, re.findall(r"--[a-z-]+", sentence)


@each_language
def test_a_language_has_every_sentence_and_no_other(code):
    translations = catalogue(code)["translations"]
    assert [text for text in ENGLISH if not translations.get(text)] == []
    assert [text for text in translations if text not in ENGLISH] == []


@each_language
def test_a_translation_keeps_its_fields_and_options(code):
    translations = catalogue(code)["translations"].items()
    assert [text for text, other in translations if kept_as_they_are(text) != kept_as_they_are(other)] == []
