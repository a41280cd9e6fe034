import re

import pytest

from scripts import write_options_page
from sdkgen.inspection.findings import ALLOWABLE
from sdkgen.project import settings
from sdkgen.resources import ROOT
from sdkgen.schema.error_codes import ERROR_CODES
from tests.rigs.docs.manual import PAGES


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_every_code_and_key_is_described():
    errors, keys = (
        (ROOT / f"docs/{name}.md").read_text("utf-8") for name in ("errors", "configuration")
    )

    for code in ERROR_CODES:
        assert f"| `{code.name}` | {code.number} | {code.meaning} |" in errors
    assert [code for code in ALLOWABLE if f"`{code}`" not in errors] == []
    for table in (settings.Verification, settings.Android, settings.Ios):
        assert [key for key in table.model_fields if f"{key}`" not in keys] == []


def test_the_page_of_options_is_up_to_date():
    """scripts/write_options_page.py writes it."""
    assert write_options_page.PAGE.read_text("utf-8") == write_options_page.page()
