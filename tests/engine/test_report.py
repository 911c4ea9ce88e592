"""One run with hostile names, a failure and several conditions, seen through every output."""

import csv
import html
import os
import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest
from sklearn.metrics import recall_score

import serbench
from support import Study, drawing_figures, tone, write_audio

HOSTILE = ["<script>", "=1+1", "[red]", "a_b&c"]
TOP = {"conditions": {"$x^{$|": [{"white_noise": {"snr_db": [-10, 10]}}]}}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("report"))
    rows = [["file", "emotion", "speaker", "sex", "<b>site", "entry"]]
    for speaker, name in enumerate(HOSTILE):
        for emotion, label in enumerate(HOSTILE):
            for take in range(2):
                file = write_audio(
                    study.data / f"{len(rows)}.wav", tone(150 + 25 * emotion + 9 * speaker, seed=len(rows))
                )
                rows.append([file.name, label, name, "fm"[speaker % 2], HOSTILE[take], take])
    with (study.data / "calls.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    broken = {
        "sklearn": {"estimator": "sklearn.svm.SVC", "options": {"class_weight": {"<script>alert(1)</script>": 2}}}
    }
    lists = {
        "corpora": [{"table": {"path": "calls.csv", "name": "[red]a_b&c"}}],
        "test": ["clean", *TOP["conditions"]],
        "features": ["mfcc_d_a"],
        "classifiers": ["majority", "lr", "svm", broken],
    }
    study.write(TOP | {"experiments": {"<script>": lists}})
    with drawing_figures():
        study.printed = study.cli("run", study.file, "--out", "out", "--cache", "cache").stdout
    study.results = serbench.report(study.folder / "out")
    return study


def test_names_and_labels_stay_text_in_every_output(run):
    folder = run.results.folder
    assert "<script>: [red]a_b&c" in run.printed
    page = (folder / "report.html").read_text()
    assert page.count("<script>") == 1
    assert all(html.escape(name) in page for name in HOSTILE)
    stem = folder / "tables" / "script-red_a_b_c-confusion-clean"
    assert next(csv.reader(stem.with_suffix(".csv").open())) == ["emotion", "<script>", "'=1+1", "[red]", "a_b&c"]
    assert "| &lt;script&gt; | =1+1 | \\[red\\] | a_b&amp;c |" in stem.with_suffix(".md").read_text()
    assert r"\textless{}script\textgreater{} & =1+1 & {[}red{]} & a\_b\&c" in stem.with_suffix(".tex").read_text()
    for file in (folder / "tables").glob("*.csv"):
        assert not [cell for row in csv.reader(file.open()) for cell in row if cell.startswith("=")]
        assert all(file.with_suffix(kind).exists() for kind in (".md", ".tex"))
    texts = {node.text for file in (folder / "figures").glob("*.svg") for node in ElementTree.parse(file).iter()}
    assert texts >= {*HOSTILE, *TOP["conditions"]}


def test_the_findings_come_from_the_scores(run):
    (board,), page = run.results.boards, html.unescape((run.results.folder / "report.html").read_text())
    best = board.ranking.iloc[0]
    assert (
        f"leads with a mean UAR of {best['uar']:.3f} (95% interval {best['score_low']:.3f} to {best['score_high']:.3f}"
        in page
    )
    assert "3 of 12 cells failed" in page
    assert "at -10 dB in place of clean costs" in page
    assert board.ranking["tied"].isna().tolist() == [True, False, False, True]


@pytest.mark.parametrize("column", ["emotion", "speaker", "sex", "<b>site"])
def test_a_breakdown_equals_scikit_learns_recall_in_each_group(run, column):
    manifest = run.results.manifest.drop(columns=["emotion", "speaker"])
    rows = run.results.predictions.query("classifier == 'lr'").merge(manifest, on=["corpus", "utterance"])
    expected = {
        group: recall_score(own["emotion"], own["predicted"], labels=own["emotion"].unique(), average="macro")
        for group, own in rows.groupby(column)
    }
    assert run.results.boards[0].breakdowns().by(column)["lr"].to_dict() == pytest.approx(expected)
    written = pd.read_csv(run.results.folder / "tables" / f"script-red_a_b_c-by-{column.replace('<b>', 'b_')}.csv")
    assert written.query("entry == 'lr'")["uar"].iloc[-1] == pytest.approx(
        max(expected.values()) - min(expected.values())
    )


def test_report_rebuilds_everything_from_the_run_folder_alone(run, study, tmp_path, figures):
    bare = shutil.copytree(
        run.results.folder, tmp_path / "bare", ignore=shutil.ignore_patterns("*.html", "tables", "figures")
    )
    (bare / "tables").mkdir()
    (bare / "tables" / "mine.txt").write_text("kept")
    assert study.cli("report", bare).returncode == 0
    assert not (tmp_path / "cache").exists()
    assert (bare / "tables" / "mine.txt").read_text() == "kept"
    for file in filter(os.path.isfile, run.results.folder.rglob("*")):
        assert (bare / file.relative_to(run.results.folder)).read_bytes() == file.read_bytes(), file


@pytest.mark.parametrize("name", ["run.json", "scores.csv", "predictions.parquet", "manifest.parquet", "sorted"])
def test_a_damaged_run_folder_is_refused(run, tmp_path, name):
    copy = shutil.copytree(run.results.folder, tmp_path / "copy")
    if name == "sorted":
        pd.read_csv(copy / "scores.csv").sort_values("uar").to_csv(copy / (name := "scores.csv"), index=False)
    else:
        (copy / name).write_text("{}")
    with pytest.raises(serbench.InputError, match=name):
        serbench.report(copy)


def test_compare_gives_paired_differences(study):
    def run(snr_db, classifiers):
        top = {"conditions": {"noisy": [{"white_noise": {"snr_db": snr_db}}]}}
        return study.write(top, train=["noisy"], classifiers=classifiers).run()

    first, second = run(-20, ["lr", "majority", "gmm"]), run(40, ["lr", "majority"])
    table = serbench.compare(first.folder, second.folder)
    assert table["difference"].tolist() == pytest.approx((second.scores["uar"] - first.scores["uar"])[:2].tolist())
    assert table["low"][0] > 0
    assert (table["p_corrected"][0] < 0.05, table["p_corrected"][1]) == (True, 1)
    assert table.attrs["notes"] == ["1 score of the first run had no counterpart."]
    printed = study.cli("compare", first.folder, run(40, ["svm"]).folder).stdout
    assert " vs " in printed
    swapped = study.write(relabel={"anger": "neutral", "neutral": "anger"}).run()
    assert set(serbench.compare(second.folder, swapped.folder)["status"]) == {"other labels"}
    (study.emodb / "03a00Wa.wav").rename(study.emodb / "11a00Wa.wav")
    assert set(serbench.compare(second.folder, study.write().run().folder)["status"]) == {"other speakers"}


def test_the_page_works_offline_in_a_browser_and_sorts_and_filters(run):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 390, "height": 800})
        trouble = []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda happened: trouble.append(str(happened)))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request.url))
        page.goto((run.results.folder / "report.html").as_uri())
        table = page.locator("table.leaderboard")

        def column(number):
            return table.locator(f"tbody tr:visible td:nth-child({number})").all_inner_texts()

        descending = column(3)
        table.get_by_role("columnheader", name="UAR").click(click_count=2)
        assert column(3) == [*sorted(descending[:3]), "failed"] != descending
        table.get_by_role("columnheader", name="classifier").click()
        assert column(2)[:2] == ["lr", "majority"]
        page.get_by_role("searchbox").first.fill("MAJOR")
        assert column(2) == ["majority"]
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]
        assert page.locator("output").first.inner_text() == "1 of 4 rows"
        page.goto("about:blank")
        page.go_back()
        expect(page.locator("output").first).to_have_text("1 of 4 rows")
        page.get_by_role("searchbox").first.fill("jority")
        assert column(2) == []
        with page.expect_download() as started:
            page.get_by_role("link", name="LaTeX").first.click()
        assert started.value.path().read_bytes() == (run.results.folder / "tables/script-summary.tex").read_bytes()
        assert trouble == []
