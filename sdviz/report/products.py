"""The files that can be made from a study, and what they are made of."""

from collections.abc import Callable
from typing import NamedTuple

from sdviz.report.document import report_html
from sdviz.report.materials import Materials
from sdviz.report.sheets import membership_csv, results_csv, results_xlsx
from sdviz.search.work import Progress


class Product(NamedTuple):
    title: str
    about: str
    file: str
    make: Callable[[Materials, Progress], bytes]


PRODUCTS = {
    "report": Product(
        "Report", "One page to read offline or print, with totals only.", "report.html", report_html
    ),
    "xlsx": Product("Results as Excel", "The Evidence table.", "results.xlsx", results_xlsx),
    "csv": Product("Results as CSV", "The same, as plain text.", "results.csv", results_csv),
    "members": Product(
        "Membership as CSV",
        "Who is in which group. It has a row for each patient.",
        "membership.csv",
        membership_csv,
    ),
}
