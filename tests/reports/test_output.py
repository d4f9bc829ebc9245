"""The files of a report, and its page in a real browser."""

import json

import pypdf
import pytest

from expecto_tasks.cli.main import main
from expecto_tasks.reports import figures
from expecto_tasks.reports.build import write_report
from expecto_tasks.reports.collection import collect
from expecto_tasks.scorers.grade import Counterexample
from support.browser import chromium
from support.logs import grade, read_csv, sample, samples, write_log

HOSTILE = "=cmd() </script><script>window.broken = 1</script> <!-- <img src=x onerror='window.broken = 1'> %_& $a^$"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    example = Counterexample("incorrect", "accepted", "xs = [3, 1]", HOSTILE, "line 1 is true")
    hostile = sample("<b>x</b>", grade("C", counterexamples=(example,)), answer=HOSTILE, description=HOSTILE)
    replayed = {"model": "replay/$x^$<i>.yaml"}
    write_log(folder, [*samples(*["S&C"] * 24, OSError("<u>outage</u>")), hostile], **replayed)
    write_log(folder, samples("W", "S"), solver="mono", **replayed)
    return write_report(folder)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, report):
    page, complaints, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.page.as_uri())
    yield page
    page.close()
    assert complaints == []
    assert [url for url in requests if not url.startswith("data:")] == [report.page.as_uri()]


def test_sample_results_have_the_artifacts_fields_first(report):
    rows = json.loads((report.page.parent / "runs/apps/ts/sample_results.json").read_text("utf-8"))
    assert list(rows[0].items())[:3] == [("id", "0"), ("classification", "S&C"), ("nl_description", "Problem 0.")]
    assert (rows[24]["classification"], rows[24]["error"]) == (None, "OSError('<u>outage</u>')")
    assert rows[25]["specification"] == HOSTILE


def test_a_specification_stays_text_in_csv_and_latex(report):
    tables = report.page.parent / "tables"
    assert read_csv(tables / "samples.csv")[-1]["specification"] == f"'{HOSTILE}"
    assert r"\%\_\& \$a\textasciicircum{}\$}" in (tables / "samples.tex").read_text("utf-8")


def test_every_pdf_says_that_the_replies_are_recorded(report):
    pdfs = [path for path in report.files if path.suffix == ".pdf"]
    assert [path.stem for path in pdfs] == ["evaluation.rq1.table", "evaluation.thresholds", "evaluation.rq2"]
    for path in pdfs:
        (sheet,) = pypdf.PdfReader(path).pages
        assert "replay/$x^$<i>.yaml (recorded replies" in " ".join(sheet.extract_text().split())
        assert all(path.with_suffix(ending).exists() for ending in (".csv", ".md", ".tex"))


def test_runs_of_one_name_get_folders_of_their_own(tmp_path, capsys):
    for reward, model in [(1.0, "a/b"), (0.0, "a/[bold]c")]:
        write_log(tmp_path / "logs", samples(reward), task="deepsynth", solver="induce", model=model)
    assert main(["report", str(tmp_path / "logs"), "--output", str(tmp_path / "out")]) == 0
    written = sorted((tmp_path / "out").glob("runs/deepsynth/*/sample_results.json"))
    assert [json.loads(path.read_text())[0]["reward"] for path in written] == [1.0, 0.0]
    assert "a/[bold]c" in capsys.readouterr().out


def test_a_sweeps_folder_has_its_own_samples_though_the_tables_join_it_with_another(tmp_path, monkeypatch):
    monkeypatch.setattr("expecto_tasks.reports.sections.Section.figure", lambda _: None)
    write_log(tmp_path / "runs/easy/ts/logs", [sample("1", "S&C")])
    write_log(tmp_path / "runs/hard/ts/logs", [sample("2", "W")])
    write_report(tmp_path)
    written = {path.parts[-3]: json.loads(path.read_text()) for path in tmp_path.glob("runs/*/*/sample_results.json")}
    assert {name: [row["id"] for row in rows] for name, rows in written.items()} == {"easy": ["1"], "hard": ["2"]}
    assert [row["classified"] for row in read_csv(tmp_path / "tables/classes.csv")] == ["2"]


def test_our_number_stands_at_our_bar_and_not_at_the_published_mark(tmp_path):
    write_log(tmp_path, samples(*["W"] * 127), papers_data=True)
    figure = figures.bars_by_class(collect(tmp_path).studies, calls=True)
    classes, calls = figure.axes
    assert (classes.lines[0].get_ydata()[0], classes.texts[0].get_text(), classes.texts[0].xy[1]) == (59, "0", 0)
    assert (calls.lines[0].get_xdata()[0], calls.texts[0].get_text(), calls.texts[0].xy[0]) == (27.29, "2.00", 2)


def test_the_page_shows_its_charts_and_the_label(page):
    assert "They measure no model" in page.get_by_role("note").inner_text()
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0 && !!image.alt)") == [True] * 3


def test_samples_are_paged_and_filtered(page):
    status = page.get_by_role("status")
    assert status.inner_text() == "1 to 20 of 28"
    page.get_by_role("button", name="Next").click()
    assert (status.inner_text(), page.locator("tr.sample").count()) == ("21 to 28 of 28", 8)
    page.select_option("[name=config]", "Monolithic")
    assert page.locator("tr.sample .badge").all_inner_texts() == ["W", "S"]
    page.select_option("[name=result]", "S&C")
    assert status.inner_text() == "No sample matches."
    page.select_option("[name=config]", "")
    page.get_by_role("searchbox").fill("problem 17")
    assert page.locator("tr.sample button").all_inner_texts() == ["17"]


def test_a_sample_opens_by_keyboard_on_its_specification_and_counterexamples_as_text(page):
    page.get_by_role("searchbox").fill("cmd()")
    page.get_by_role("button", name="<b>x</b>").press("Enter")
    assert page.locator("pre.answer").inner_text() == HOSTILE
    assert page.locator("pre.counterexample").inner_text() == f"input:  xs = [3, 1]\noutput: {HOSTILE}\nline 1 is true"
    assert page.evaluate("window.broken") is None
    assert page.locator("b, i, u, img[onerror]").count() == 0
    page.get_by_role("button", name="<b>x</b>").press("Enter")
    assert page.locator("tr.detail").count() == 0


def test_a_failed_sample_shows_its_error(page):
    page.select_option("[name=result]", "error")
    page.locator("tr.sample").click()
    assert page.locator("pre.remark").inner_text() == "OSError('<u>outage</u>')"


def test_a_phone_does_not_scroll_sideways(page):
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
