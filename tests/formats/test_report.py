from html.parser import HTMLParser

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from pendweb.formats.figures import Curve, Disc, Drawing, Line, Plot, Table
from pendweb.formats.report import Report, Section, Warnings, report_html


class Page(HTMLParser):
    def __init__(self, words):
        super().__init__()
        self.tags, self.text = [], ""
        curve = Curve(words, np.arange(3.0), np.arange(3.0))
        blocks = (
            words,
            Warnings((words,)),
            Table((words,), ((words,),)),
            Plot(words, words, (curve, curve), words),
            Drawing(4, 3, (Line(((0, 0), (1, 1))), Disc((1, 1), 1)), words),
        )
        self.feed(report_html(Report(words, words, (Section(words, blocks),))).decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


@given(st.text("<>&\"'/ =ab", min_size=1))
@example("</title><b>Ana & Rui</b>")
def test_a_name_stays_text_wherever_it_stands(words):
    page = Page(words)
    assert page.tags == Page("plain").tags
    assert page.text.count(words) >= 13


def test_a_report_refers_to_no_other_file():
    assert not [names for tag, names in Page("plain").tags if tag == "script" or {"src", "href"} & set(names)]
