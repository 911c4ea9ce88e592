"""EmoBox's lists, written here in their form, over synthetic audio."""

import json

import pytest

import serbench
from support import tone, write_audio


def lists(study, corpus, files, label_map=None, name="label_map.json"):
    """`files` has, by the list's name, rows of (path, label, further fields)."""
    folder = study.data / "EmoBox" / corpus
    for file, rows in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        records = [
            {
                "key": f"{corpus}-{path}{times.get('start_time', '')}",
                "wav": f"downloads/{corpus}/{path}",
                "emo": label,
                "channel": 1,
            }
            | times
            for path, label, times in rows
        ]
        (folder / file).write_text("\n".join(map(json.dumps, records)))
    (folder / name).write_text(json.dumps(label_map or {}))
    return {"emobox": {"lists": f"EmoBox/{corpus}", "path": corpus, "name": corpus}}


def test_it_takes_speakers_from_the_loader_and_runs_its_own_folds(study):
    rows = [(f"wav/{file.name}", file.stem[5].lower(), {}) for file in sorted(study.emodb.iterdir())]
    files = {
        "emodb.jsonl": rows,
        "fold_1/emodb_train_fold_1.jsonl": rows[9:],
        "fold_1/emodb_test_fold_1.jsonl": rows[:9],
    }
    corpus = lists(study, "emodb", files, {"W": "Angry", "N": "Neutral", "T": "Sad"}, "label_dict.json")
    results = study.write(
        corpora=[corpus], classifiers=["lr"], split=["official", {"fold_files": {"path": "EmoBox"}}]
    ).run()
    assert results.scores[["n", "uar", "speakers_shared"]].values.tolist() == [[9, 1, False]] * 2
    assert set(results.manifest["sex"]) == {"female", "male"}


def test_stretches_are_cut_and_a_corpus_with_no_loader_has_its_speaker(study):
    write_audio(study.data / "pavoque" / "pavoque-sad.flac", tone(seconds=2))
    rows = [("pavoque-sad.flac", "sad", {"start_time": start, "end_time": start + 0.5}) for start in (0, 1.25)]
    clips = serbench.inspect(lists(study, "pavoque", {"pavoque.jsonl": rows}), data=study.data).clips
    assert clips[["start", "seconds", "speaker", "emotion"]].values.tolist() == [
        [0, 0.5, "pavoque", "sadness"],
        [1.25, 0.5, "pavoque", "sadness"],
    ]


def test_a_missing_file_is_never_taken_from_another_folder(study):
    paths = [f"{speaker}/angry/201.wav" for speaker in ("ann", "bob", "cy")]
    for seed, path in enumerate(paths[:2]):
        write_audio(study.data / "casia" / "CASIA" / path.replace(".wav", ".flac"), tone(seed=seed))
    corpus = lists(study, "casia", {"casia.jsonl": [(path, "angry", {}) for path in paths]})
    found = serbench.inspect(corpus, data=study.data)
    assert (found.clips["speaker"].tolist(), len(found.notices.left_out)) == (["ann", "bob"], 1)
    lists(study, "other", {"other.jsonl": []})
    with pytest.raises(serbench.InputError, match="the lists of one corpus"):
        serbench.inspect({"emobox": {"lists": "EmoBox", "path": "casia"}}, data=study.data)
    with pytest.raises(serbench.InputError, match=r"there is no \S+nowhere"):
        serbench.inspect({"emobox": {"lists": "nowhere", "path": "casia"}}, data=study.data)
