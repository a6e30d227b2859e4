"""The graph, and every screen on a phone, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import Visitor

PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}
SCREENS = ("Sources", "Graph", "Activity", "Settings", "People")
COLLISIONS = """() => {
  const parts = [...document.querySelectorAll(".plot :is(.dot, .caption, .name, .follow), .axis span")];
  const before = (a, b) => a.right - 1 <= b.left || a.bottom - 1 <= b.top;
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const meets = (box, at) => boxes.slice(0, at).some((other) => !before(box, other) && !before(other, box));
  return parts.filter((_, at) => meets(boxes[at], at)).map((part) => part.outerHTML);
}"""
# A row of tabs scrolls sideways by design.
OVERFLOWING = """() => [...document.querySelectorAll("[data-testid=stMain] :not([role=tablist] *)")]
  .filter((part) => part.getBoundingClientRect().right > innerWidth + 1 && part.checkVisibility())
  .map((part) => part.outerHTML.slice(0, 120))"""


@pytest.fixture
def arrive(browser, app):
    visitors = []

    def arrive(path="", **options):
        visitors.append(Visitor(browser, app, **options).open(path))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        assert [url for url in visitor.requests if not url.startswith((app, "blob:", "data:"))] == []
        visitor.page.context.close()


def drawn(visitor, part="Everything"):
    """Once it shows that part, at the window's own width."""
    expect(visitor.page.locator(".drawing[aria-busy=false] .trail strong")).to_contain_text(part)
    return visitor.settled().page.get_by_role("figure")


def open_lane(visitor, name):
    drawn(visitor).get_by_title(name, exact=True).click()
    return drawn(visitor, name)


@pytest.mark.full
def test_a_dot_opens_its_own_source_every_time_whatever_is_hidden(arrive):
    visitor = arrive("graph")
    for kind in ("Shared identifier", "Reference"):
        switch = drawn(visitor).get_by_role("button", name=re.compile(f"^{kind}"))
        switch.click()
        expect(switch).to_have_attribute("aria-pressed", "false")
    expect(visitor.page.locator(".edge[data-tip^=Reference]")).to_have_count(0)
    for collection in ("ibarra", "northwind"):
        visitor.choose("Collections", collection)
        visitor.page.keyboard.press("Escape")
    expect(visitor.page.locator(".by-lane .name")).to_have_count(2)

    dots = drawn(visitor).locator(".mark:not(:has(.group))").all()
    assert len(dots) > 5
    for dot in [dots[0], *dots]:
        dot.hover()
        title = visitor.page.locator(".tip").inner_text().split("\n")[0]
        dot.click()
        expect(visitor.panel.get_by_role("heading", level=3)).to_have_text(title)
        visitor.close_panel()


def test_a_dot_pressed_as_its_panel_closes_opens_it_again(arrive):
    visitor = arrive("graph")
    dot = open_lane(visitor, "ibarra").locator(".strip", has_text="Factura F-2024-118").locator(".mark")
    dot.click()
    expect(visitor.panel).to_contain_text("Factura F-2024-118")

    with visitor.settled().stalled():
        visitor.panel.get_by_role("button", name="Close").click()
        expect(visitor.panel).to_have_count(0)
        dot.click()

    expect(visitor.panel).to_contain_text("Factura F-2024-118")


def test_a_matter_opens_into_rows_that_name_their_links_and_lead_on(arrive):
    visitor = arrive("graph")
    invoice = open_lane(visitor, "ibarra").locator(".strip", has_text="Factura F-2024-118")

    expect(invoice).to_contain_text("30 Sep 2024 · Shared identifier · Reference")
    invoice.hover()
    expect(visitor.page.locator(".strip.lit", has_text="Contrato de transporte")).to_be_visible()
    expect(visitor.page.locator(".strip.lit", has_text="Accidente del camión")).to_have_count(0)
    visitor.press("See what it is linked with", invoice)
    expect(drawn(visitor, "Links of Factura")).not_to_contain_text("Accidente del camión")

    visitor.press("Everything")
    group = drawn(visitor).locator(".mark:has(.group)").first
    many = int(group.inner_text())
    group.press("Enter")
    expect(visitor.page.locator(".by-row .strip")).to_have_count(many)

    visitor.press("Everything")
    visitor.press("See as a list")
    expect(drawn(visitor, "List")).to_contain_text("10 Jan 2024 · valdeluz")
    visitor.press("Next")
    expect(visitor.main).to_contain_text("Undated · northwind")


def test_a_title_stays_text(arrive, firm):
    planted = '<img src=x onerror=alert(1)> "{a}" </svg>'
    (source,) = firm.sources.upload("odd.md", b"Nothing of note.", "odd").sources
    firm.sources.correct_as_typed(source, title=planted)
    visitor = arrive("graph")

    open_lane(visitor, "odd").locator(".mark").hover()

    expect(visitor.page.locator(".tip")).to_contain_text(planted)
    assert visitor.main.locator("img").count() == 0
    firm.sources.remove([source])


def test_the_answer_tree_names_its_links_and_opens_the_passage_pressed(arrive):
    visitor = arrive(**PHONE)
    visitor.ask("¿Qué pasó con el contrato CT-2024-031?")
    for _ in range(2):
        visitor.press("Why this answer")
        expect(visitor.panel.locator(".tree")).to_contain_text("Shared identifier")
        visitor.press("Factura F-2024-118", visitor.panel.locator(".tree"))
        expect(visitor.panel.get_by_role("heading", level=3)).to_contain_text("Factura F-2024-118")
        visitor.close_panel()


@pytest.mark.parametrize("width", [320, 390, 820, 1280, 1920])
def test_no_label_or_dot_meets_another(arrive, width):
    visitor = arrive("graph", viewport={"width": width, "height": 1400})
    drawn(visitor)
    assert visitor.page.evaluate(COLLISIONS) == []
    open_lane(visitor, "northwind")
    assert visitor.page.evaluate(COLLISIONS) == []


@pytest.mark.full
def test_on_a_phone_the_sidebar_gives_way_and_every_screen_fits(arrive):
    visitor = arrive(**PHONE)
    page = visitor.page
    sidebar, opener = page.get_by_test_id("stSidebar"), page.get_by_test_id("stExpandSidebarButton")
    for screen in SCREENS:
        opener.click()
        visitor.go(screen)
        expect(sidebar).not_to_be_in_viewport()
        for tab in page.get_by_role("tab").all_inner_texts():
            page.get_by_role("tab", name=tab).evaluate("tab => tab.scrollIntoView({ inline: 'center' })")
            visitor.tab(tab)
            assert visitor.settled().page.evaluate(OVERFLOWING) == [], tab

    opener.click()
    visitor.press("New")
    expect(sidebar).not_to_be_in_viewport()
    opener.click()
    expect(sidebar).to_be_in_viewport()
    page.reload()
    visitor.settled()
    expect(sidebar).to_have_attribute("data-collapsed", "true")


def test_the_sidebar_gives_way_when_the_window_narrows_and_comes_back(arrive):
    page = arrive().page
    for width, collapsed in ((390, "true"), (1280, "false")):
        page.set_viewport_size({"width": width, "height": 800})
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", collapsed)
