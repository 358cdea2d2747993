"""The book, built from this checkout and read in Chromium with the network off."""

import functools
import html
import re
import shutil
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import pytest
from playwright.sync_api import sync_playwright

import paravec
from paravec.batch.book.__main__ import build
from paravec.batch.workspace import Workspace
from paravec.experiments import ledger

ROOT = Path(__file__).resolve().parents[2]
PUBLISHED = sorted(path.parent.name for path in ROOT.glob("figures/*/*.ipynb"))
CLAIMS = ledger.read_claims(ROOT / "figures")
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
SWAP = """async text => {
  const article = new DOMParser().parseFromString(text, "text/html").querySelector("article");
  document.querySelector("article").replaceWith(article);
  await Promise.allSettled([...article.querySelectorAll("img")].map(image => image.decode()));
}"""
# What a reader would find wrong with the page as it is drawn.
FAULTS = r"""() => {
  const faults = [], article = document.querySelector("article"), width = window.innerWidth;
  const all = selector => [...article.querySelectorAll(selector)];
  const brightness = colour => {
    const [r, g, b] = colour.match(/[\d.]+/g).map(c => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ground = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith("rgba") ? ground(element.parentElement) : colour;
  };
  if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
  for (const element of all("p, h1, h2, dt, img, math")) {
    const scrolls = element.closest("table, .cell_output .output");
    if (!scrolls && element.getBoundingClientRect().right > width)
      faults.push(`cut off: ${element.textContent.slice(0, 60)}`);
  }
  for (const image of all("img")) {
    const style = getComputedStyle(image);
    if (!image.naturalWidth) faults.push(`missing picture: ${image.src}`);
    if (image.alt.split(" ").length < 4) faults.push(`no alt text: ${image.src}`);
    if (style.filter !== "none" || brightness(ground(image)) < 1) faults.push("a dimmed picture");
  }
  const prose = article.cloneNode(true);
  prose.querySelectorAll("pre, code.literal, .sig").forEach(element => element.remove());
  return faults.concat(prose.textContent.match(/\$\$|\\[a-zA-Z]{2,}|\$\S+\$/g) ?? []);
}"""

# Scrolls each wide table to its end, and says how its first column fared.
SCROLL_TABLES = """() => [...document.querySelectorAll("article table")]
  .filter(table => table.parentElement.scrollWidth > table.parentElement.clientWidth + 10)
  .flatMap(table => [...table.rows].map(row => {
    const cell = row.cells[0], frame = table.parentElement;
    frame.scrollLeft = frame.scrollWidth;
    const by = cell.getBoundingClientRect().left - frame.getBoundingClientRect().left;
    return {by, isOpaque: !getComputedStyle(cell).backgroundColor.startsWith("rgba")};
  }))"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book") / "site"
    return folder, build(Workspace(ROOT), folder)


@pytest.fixture(scope="module")
def site(built):
    return built[0]


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def pages(site):
    return [path for path in sorted(site.rglob("*.html")) if "_static" not in path.parts]


def reader(browser, width, scheme):
    """A tab with no network, and the list that its errors go to."""
    size, errors = {"width": width, "height": 800}, []
    tab = browser.new_page(viewport=size, color_scheme=scheme, offline=True)
    tab.set_default_timeout(120_000)
    tab.on("console", lambda line: line.type == "error" and errors.append(line.text))
    tab.on("pageerror", lambda error: errors.append(str(error)))
    tab.on("requestfailed", lambda request: errors.append(request.url))
    return tab, errors


def test_it_builds_with_no_warning_or_dead_link(built):
    assert built[1] == []


def test_every_link_and_anchor_leads_somewhere(site):
    read = functools.cache(lambda path: path.read_text("utf-8"))
    broken = set()
    for page in pages(site):
        for link in set(re.findall(r'<\w+ [^>]*\b(?:href|src)="([^"]*)"', read(page))):
            scheme, _, path, _, anchor = urlsplit(html.unescape(link))
            target = (page.parent / unquote(path)).resolve() if path else page
            if scheme:
                continue
            is_there = target.is_file() and target.is_relative_to(site)
            if not is_there or (anchor and f'id="{unquote(anchor)}"' not in read(target)):
                broken.add(f"{page.name}: {link}")
    assert not broken


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_notebooks_page_opens_with_its_results_and_offers_its_files(site, name):
    page, folder = (site / f"results/{name}.html").read_text("utf-8"), ROOT / "figures" / name
    opening, fold, rest = page.partition("<article")[2].partition("<details")
    assert fold and "output_dir" in rest.partition("</details>")[0]
    answers = words(opening.partition('id="what-we-found"')[2])
    for claim in CLAIMS:
        if claim["notebook"] == name and claim["answer"]:
            assert claim["claim"] in answers
    if name == "your_data":  # which leads with its advice, in sentences
        assert 'id="the-experiment"' in opening
    else:
        assert re.search("<img|<table", opening) or not any(folder.glob("*.png"))
    offered = {
        (site / link).read_bytes() for link in re.findall(r'"\.\./(_downloads/[^"]*)"', page)
    }
    tables = [
        table.with_suffix(kind) for table in folder.glob("*.tex") for kind in (".tex", ".csv")
    ]
    for file in [*tables, *folder.glob("*.pdf")]:
        assert file.read_bytes() in offered, file.name


@pytest.mark.parametrize(
    ("name", "caption", "kind"),
    [
        ("table2_newsgroups", "Table II of", "<table"),
        ("table5_sentiment", "Table 5 of", "<table"),
        ("figure4_global_weight", "Figure 4 of", "<img"),
    ],
)
def test_the_papers_own_table_or_figure_comes_before_the_answers(site, name, caption, kind):
    page = (site / f"results/{name}.html").read_text("utf-8").partition("<article")[2]
    leading = page.partition('id="what-we-found"')[0]
    assert caption in words(leading) and re.findall("<table|<img", leading) == [kind]


def test_the_contents_have_the_papers_own_notebooks_in_order_before_the_appendix(site):
    listed = re.findall(r'href="results/(\w+)\.html"', (site / "search.html").read_text("utf-8"))
    theirs = [name for paper in ledger.PAPERS for name in paper.main]
    assert listed[: len(theirs) + 1] == ["start_here", *theirs]
    assert sorted(listed) == PUBLISHED


def test_the_front_page_opens_its_findings_with_the_readmes_summary(site):
    summary = (ROOT / "README.md").read_text().split("## Findings")[1].split("<!--")[0]
    verdict = re.search(r"\*\*([^*\n]+)\*\*", summary)[1]
    page = (site / "index.html").read_text()
    assert page.index(verdict) < page.index("printed_against_ours")


def test_terms_lead_to_the_glossary_and_notebooks_names_to_their_pages(site):
    assert 'glossary.html#pcd"' in (site / "results/table5_sentiment.html").read_text("utf-8")
    for page in [site / "claims.html", *site.glob("results/*.html")]:
        prose = " ".join(re.findall(r"(?s)(?<!>)<p>.*?</p>", page.read_text("utf-8")))
        unlinked = re.sub(r"(?s)<a .*?</a>|<code.*?</code>", "", prose)
        named = set(re.findall(r"(?<!/)\b\w+_\w+", unlinked))
        assert named & set(PUBLISHED) <= {page.stem}, page.name


def test_the_reference_has_each_public_name_and_each_shared_parameter(site):
    page = (site / "api/paravec.html").read_text("utf-8")
    assert [name for name in paravec.__all__ if f'id="paravec.{name}"' not in page] == []
    described = re.findall(r"<dt><strong>(\w+)</strong>", page)
    for model in (paravec.ClusterDriven, paravec.ParagraphVector, paravec.Word2Vec, paravec.SPPMI):
        assert set(model().get_params()) <= set(described)


def test_every_page_reads_on_a_phone_in_the_dark(site, browser):
    tab, errors = reader(browser, 390, "dark")
    faults, loaded = {}, None
    for page in sorted(set(pages(site)) - {site / "search.html"}, key=lambda p: (p.parent, p)):
        # The theme's scripts are slow to start, so a folder's later pages borrow its first one's.
        if page.parent != loaded:
            tab.goto(page.as_uri())
            loaded = page.parent
        else:
            tab.evaluate(SWAP, page.read_text("utf-8"))
        faults[page.name] = tab.evaluate(FAULTS)
    assert tab.evaluate("document.documentElement.dataset.theme") == "dark"
    assert {name: found for name, found in faults.items() if found} == {}
    assert errors == []


def test_a_phone_shows_table_5_whole_keeps_a_scrolled_tables_names_and_has_contents(site, browser):
    tab, errors = reader(browser, 390, "light")
    tab.goto((site / "results/table5_sentiment.html").as_uri())
    box = tab.locator("article table").first.bounding_box()
    assert box["x"] + box["width"] <= 390

    moves = tab.evaluate(SCROLL_TABLES)
    assert moves and all(abs(move["by"]) < 2 and move["isOpaque"] for move in moves)

    for button, link in ((".secondary-toggle", "The answers"), (".primary-toggle", "Start here")):
        tab.click(button)
        tab.locator("dialog[open]").get_by_role("link", name=link).first.wait_for()
        tab.keyboard.press("Escape")
    assert errors == []


def test_a_headline_leads_to_its_claim_in_the_ledger_and_then_in_its_notebook(site, browser):
    claim = [claim for claim in CLAIMS if claim.get("headline")][-1]
    tab, errors = reader(browser, 1280, "light")
    tab.goto((site / "index.html").as_uri())
    tab.get_by_role("link", name=claim["question"], exact=True).first.click()
    tab.wait_for_url("**/claims.html#*")
    assert tab.locator(":target :is(h3, h4)").first.inner_text().startswith(claim["claim"])
    tab.locator(":target a").last.click()
    tab.wait_for_url(f"**/{claim['notebook']}.html#*")
    assert tab.locator(":target :is(h3, h4)").first.inner_text().startswith(claim["claim"])

    assert tab.evaluate(FAULTS) == []
    parameters = tab.locator("article details pre").first
    assert not parameters.is_visible()
    tab.click("article details summary")
    assert parameters.is_visible()
    assert errors == []


def test_a_search_for_a_table_finds_its_page_first_with_an_excerpt(site, browser):
    tab, errors = reader(browser, 1280, "light")
    tab.goto(f"{(site / 'search.html').as_uri()}?q={quote('Table 5')}")
    first = tab.locator("#search-results li").first
    assert first.locator("a").get_attribute("href") == "results/table5_sentiment.html"
    assert "Table 5" in first.locator(".context").inner_text()
    assert errors == []


def test_a_folder_of_ones_own_is_never_replaced(tmp_path):
    (tmp_path / "mine.txt").touch()
    with pytest.raises(FileExistsError):
        build(Workspace(ROOT), tmp_path)
    assert (tmp_path / "mine.txt").exists()
