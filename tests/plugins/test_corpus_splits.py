"""`cross_corpus`, `leave_one_corpus_out` and `fold_files`."""

import json

import pytest

import serbench
from support import OTHER_SPEAKERS, write_emodb, write_table

THREE = ["emodb", {"emodb": {"name": "second"}}, {"emodb": {"name": "third"}}]


@pytest.fixture
def three(study):
    write_emodb(study.data / "second", OTHER_SPEAKERS, seed=1)
    write_emodb(study.data / "third", speakers=["15", "16"], seed=2)
    return study


def test_the_matrix_is_whole_with_one_fit_per_row_and_unseen_speakers_on_the_diagonal(three):
    top = {"conditions": {"noisy": ["white_noise"]}}
    three.write(top, corpora=THREE, split="cross_corpus", test=["clean", "noisy"], classifiers=["majority", "lr"])
    done = three.cli("run", three.file, "--out", "out")
    results = serbench.Results("out")
    assert len(results.scores) == 9 * 2 * 2
    assert not results.scores["speakers_shared"].any()
    assert results.record["work"]["fits"] == 2 * (3 + 4 + 4 + 2)
    (series,) = results.comparisons
    assert series.entries[0].system == "mfcc_d_a + lr"
    assert "train \\ test emodb second third" in " ".join(done.stdout.split())
    assert "A change of corpus" in (results.folder / "report.html").read_text()
    few = results.scores["test_corpus"] == "third"
    assert results.scores["uar_low"].isna().tolist() == few.tolist()


def test_leaving_a_corpus_out_trains_on_all_the_others(three):
    scores = three.write(corpora=THREE, split="leave_one_corpus_out").run().scores
    assert scores[["train_corpus", "test_corpus", "train_patterns"]].values.tolist() == [
        ["second+third", "emodb", 54],
        ["emodb+third", "second", 54],
        ["emodb+second", "third", 72],
    ]


@pytest.mark.parametrize("split", ["cross_corpus", "leave_one_corpus_out"])
def test_a_corpus_and_a_union_that_holds_it_never_pass_as_transfer(three, split):
    assert "share 36 recordings" in str(
        three.write(corpora=["emodb", {"integrated": {"of": THREE}}], split=split).refusal()
    )
    assert "at least two corpora" in str(three.write(split=split).refusal())


def test_emobox_folds_that_share_speakers_are_marked(study):
    for corpus, names in {
        "savee": ["DC_a01", "DC_a02"],
        "emodb": sorted(file.stem for file in study.emodb.iterdir()),
    }.items():
        for fold in (1, 2):
            for side, own in (("test", names[fold - 1 :: 2]), ("train", names[fold % 2 :: 2])):
                file = study.data / "EmoBox" / corpus / f"fold_{fold}" / f"{corpus}_{side}_fold_{fold}.jsonl"
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(
                    "".join(json.dumps({"wav": f"downloads/{corpus}/wav/{name}.wav"}) + "\n" for name in own)
                )
    results = study.write(split={"fold_files": {"path": "EmoBox"}}).run()
    assert results.scores[["n", "speakers_shared"]].values.tolist() == [[36, True]]
    assert results.predictions.groupby("fold").size().tolist() == [18, 18]


def test_a_table_of_folds_is_audited_and_what_it_misses_is_listed(study):
    names = sorted(file.stem for file in study.emodb.iterdir())
    table = study.data / "folds.csv"
    table.write_text("Utterance;Fold\n" + "".join(f"{name};{name[:2]}\n" for name in [*names[1:], "03a77Wa"]))
    results = study.write(split={"fold_files": {"path": "folds.csv"}}).run()
    assert results.scores[["n", "speakers_shared"]].values.tolist() == [[35, False]]
    assert [entry.item for entry in results.notices.left_out] == names[:1]
    assert any("03a77Wa" in note for note in results.notices.notes)

    rows = "".join(f"wav/{name}.wav,{'test' if name < '04' else 'Train'}\n" for name in names)
    table.write_text(f"file,set\n{rows}")
    assert study.plan().training_sets["patterns_per_fold"].item() == 27
    for content, message in {
        f"file,set\n{rows}{names[0]},train\n": "on both sides",
        f"file,set\n{rows}{names[0]},tset\n": "line 38",
        "file,fold\nother.wav,1\n": "names none",
        "clip,fold\n03a00Wa,1\n": "no column 'utterance'",
    }.items():
        table.write_text(content)
        assert message in str(study.refusal())


def test_two_tables_of_the_same_speakers_in_one_folder_never_pass_as_transfer(study):
    rows = [f"emodb/{file.name},{file.stem[5]},{file.stem[:2]}\n" for file in sorted(study.emodb.iterdir())]
    for half, name in enumerate("ab"):
        (study.data / f"{name}.csv").write_text("file,emotion,speaker\n" + "".join(rows[half::2]))
    corpora = [{"table": {"path": f"{name}.csv", "name": name}} for name in "ab"]
    assert "share 4 speakers" in str(study.write(corpora=corpora, split="cross_corpus").refusal())


def test_a_listed_clip_is_never_taken_for_one_of_the_same_name_in_another_folder(study):
    names = sorted(file.name for file in study.emodb.iterdir())
    rows = "".join(f"{'elsewhere' if name < '04' else 'emodb'}/{name},{name[:2]}\n" for name in names)
    (study.data / "folds.csv").write_text(f"file,fold\n{rows}")
    (study.data / "all.csv").write_text(
        "file,emotion,speaker\n" + "".join(f"emodb/{n},{n[5]},{n[:2]}\n" for n in names)
    )
    study.write(corpora=[{"table": {"path": "all.csv"}}], split={"fold_files": {"path": "folds.csv"}})
    assert len(study.plan().notices.left_out) == 9


def test_an_entry_that_failed_on_one_corpus_is_not_ranked_across_them(three):
    three.plugin("""
        from serbench_plugins.classifiers.lr import LogisticRegression

        class Frail(LogisticRegression):
            def fit(self, training, seed):
                assert len(training.emotions) > 9
                return super().fit(training, seed)

        @serbench.hookimpl
        def serbench_classifiers():
            return {"frail": Frail}
    """)
    results = three.write(corpora=THREE, classifiers=["frail", "majority", "gmm"]).run()
    ranks = results.comparisons[0].mean_ranks["mean_rank"].droplevel(["system", "features", "train", "train_share"])
    assert ranks.fillna(0).to_dict() == {"gmm": 1, "majority": 2, "frail": 0}
    page = (results.folder / "report.html").read_text()
    assert "Across the corpora, mfcc_d_a + gmm has the best" in page
    assert "for having failed on some: mfcc_d_a + frail" in page


def test_a_pair_of_corpora_that_was_not_run_has_not_failed(three):
    three.plugin("""
        class Outward(serbench.Split):
            across_corpora = True

            def split(self, clips, seed):
                for name in ("emodb", "second"):
                    yield clips["corpus"] == name, clips["corpus"] != name

        @serbench.hookimpl
        def serbench_splits():
            return {"outward": Outward}
    """)
    printed = three.write(corpora=THREE, split="outward").cli("run", three.file, "--out", "out").stdout
    serbench.report("out")
    tables = "".join(file.read_text() for file in (three.folder / "out").glob("[tf]*/*cross_corpus*.[ms][dv]*"))
    assert ("not run" in printed, "failed" in printed) == (True, False)
    assert ("not run" in tables, "failed" in tables) == (True, False)


def test_linked_folds_are_matched_under_another_wrapper_and_by_their_times(study):
    stretches = [(file, start) for file in sorted(study.emodb.iterdir()) for start in (0, 0.15)]
    rows = [[f"emodb/{file.name}", file.stem[5], file.stem[:2], start, start + 0.15] for file, start in stretches]
    corpus = write_table(study.data / "all.csv", rows, ["file", "emotion", "speaker", "start", "end"])
    (study.folder / "lists").mkdir()
    (study.data / "EmoBox").mkdir()
    (study.data / "EmoBox" / "linked").symlink_to(study.folder / "lists")
    for side, own in (("train", stretches[::2]), ("test", stretches[1::2])):
        lines = [
            {"wav": f"downloads/x/{file.name}", "start_time": start, "end_time": start + 0.15} for file, start in own
        ]
        (study.folder / "lists" / f"x_{side}_fold_1.jsonl").write_text("\n".join(map(json.dumps, lines)))
    tested = study.write(corpora=[corpus], split={"fold_files": {"path": "EmoBox"}}).run().predictions["utterance"]
    assert tested.str.endswith("@0.15-0.3").tolist() == [True] * 36
