"""One table, from every program that people make theirs with."""

import datetime
import json
import unicodedata

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import serbench
from support import tone, write_audio

TABLE = pd.DataFrame(
    {
        "file": ["café/one.wav", "café/long.wav", "café/long.wav"],
        "emotion": ["anger", "sadness", "anger"],
        "speaker": ["03", "8", "8"],
        "start": [0, 0.1, 0.5],
        "end": [None, 0.5, 1.25],
    }
)
EXPECTED = [["03", "anger", 0.3], ["8", "anger", 0.75], ["8", "sadness", 0.4]]
TIMEDELTAS = TABLE.assign(**{edge: pd.to_timedelta(TABLE[edge], unit="s") for edge in ("start", "end")})
HUGGING_FACE = TABLE.rename(columns={"file": "file_name", "emotion": "label"})


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data" / unicodedata.normalize("NFD", "café")
    write_audio(folder / "one.wav", tone())
    write_audio(folder / "long.wav", tone(seconds=2, seed=1))
    return folder.parent


def clips(corpus="table", **options):
    return serbench.inspect({corpus: options}).clips


def found(corpus="table", **options):
    return sorted(clips(corpus, **options)[["speaker", "emotion", "seconds"]].values.tolist())


def write_workbook(path):
    """With a title, a sheet of notes, numbers and times as such, and a speaker's cells merged."""
    book = openpyxl.Workbook()
    book.active.append(["Notes", "on the file"])
    sheet = book.create_sheet("calls")
    for row in (
        ["My calls"],
        [],
        list(TABLE),
        ["café/one.wav", "anger", "03", 0, None],
        ["café/long.wav", "sadness", 8, 0.1, 0.5],
        ["café/long.wav", "anger", None, 0.5, datetime.time(0, 0, 1, 250000)],
    ):
        sheet.append(row)
    sheet.merge_cells("C5:C6")
    book.save(path)
    return book


def write_hugging_face_parquet(path):
    table = pa.Table.from_pandas(HUGGING_FACE.assign(label=[1, 0, 1]).astype({"start": "float32"}))
    features = {"label": {"_type": "ClassLabel", "names": ["sad", "angry"]}}
    pq.write_table(table.replace_schema_metadata({"huggingface": json.dumps({"info": {"features": features}})}), path)


WRITERS = {
    "workbook": write_workbook,
    "JSON Lines": lambda path: HUGGING_FACE.to_json(path, orient="records", lines=True),
    "a JSON list": lambda path: TABLE.to_json(path, orient="records", indent=2),
    "Parquet": lambda path: TABLE.to_parquet(path),
    "Hugging Face's Parquet": write_hugging_face_parquet,
    "audformat's Parquet": lambda path: TIMEDELTAS.set_index(["file", "start", "end"]).to_parquet(path),
    "audformat's CSV": lambda path: TIMEDELTAS.to_csv(path, index=False, na_rep="NaT"),
    "line breaks": lambda path: TABLE.assign(text=["Well, yes,\nI do", 'a,"b",c,d,e,f\n\ng,h,i,j,k,l', ""]).to_csv(
        path
    ),
}


@pytest.mark.parametrize("way", WRITERS)
def test_every_format_gives_the_same_clips_whatever_its_name(data, way):
    WRITERS[way](data / "calls.xlsx")
    assert found(path=str((data / "calls.xlsx").rename(data / "calls.jsonl"))) == EXPECTED
    assert found(path=".") == EXPECTED


def test_a_workbook_with_two_such_tables_needs_its_sheet_named(data):
    book = write_workbook(data / "calls.xlsx")
    book.copy_worksheet(book["calls"])
    book.save(data / "calls.xlsx")
    with pytest.raises(serbench.InputError, match=r"calls, calls Copy\. Name one with `sheet`"):
        found(path="calls.xlsx")
    assert found(path="calls.xlsx", sheet="calls") == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"file": "a.wav", "emotion": "sad"}\n{"file": ', "line 2: broken JSON"),
        (b'{"file": "a.wav", "emotion": "sad"}\n[1]', "line 2: expected an object"),
        (b"PAR1 and no more", "not a readable Parquet"),
        (b'file,emotion,note\na.wav,sad,"\nb.wav,sad,"\n', "line 2: a quote is not closed"),
    ],
)
def test_a_damaged_table_is_refused_with_its_place(data, content, message):
    (data / "calls").write_bytes(content)
    with pytest.raises(serbench.InputError, match=message):
        found(path="calls")


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [("cp949", "분노 슬픔"), ("gb18030", "怒 哀"), ("gb18030", "生气 伤心"), ("big5", "生氣 傷心"),
     ("cp932", "怒り 悲しみ"), ("cp932", "アンガー サッド"), ("cp1251", "гнев грусть")],
)  # fmt: skip
def test_another_code_page_is_refused_until_it_is_named(data, encoding, labels):
    table = TABLE[:2].assign(emotion=labels.split(), file=["cafe/one.wav", "cafe/long.wav"])
    next(data.glob("caf*")).rename(data / "cafe")
    table.to_csv(data / "calls.csv", encoding=encoding)
    with pytest.raises(serbench.InputError, match=f"set `encoding`.*{encoding}"):
        found(path="calls.csv")
    assert set(clips(path="calls.csv", encoding=encoding)["emotion"]) == set(labels.split())


@pytest.mark.parametrize("label", ["colère", "Ärger", "satisfação", "häirintää", "„müde“ – 5 €", "¡qué!", "à côté…"])
def test_western_text_needs_no_encoding(data, label):
    TABLE.assign(emotion=label).to_csv(data / "calls.csv", encoding="cp1252")
    assert set(clips(path="calls.csv")["emotion"]) == {label}


def test_decimal_commas_in_other_columns_are_numbers_unless_they_may_be_thousands(data):
    table = TABLE.assign(arousal=[1.5, 2, 3.25], words=["1,234", "5", "7,000"], text=["a,b", "1,5", ""])
    table.to_csv(data / "calls.csv", sep=";", decimal=",")
    assert sorted(clips(path="calls.csv")[["arousal", "words", "text"]].values.tolist()) == [
        ["1.5", "1,234", "a,b"],
        ["2.0", "5", "1,5"],
        ["3.25", "7,000", ""],
    ]


@pytest.fixture
def kaldi(data):
    (folder := data / "sets" / "train").mkdir(parents=True)
    for name, text in {
        "wav.scp": "one café/one.wav\nlong\tcafé/long.wav \n",
        "segments": "a one 0 -1\nb long 0.1 0.5\r\nc long 0.5 1.25\n\n",
        "utt2spk": "a 03\nb 8\nc 8\n",
        "text": "a ang\nb sad\nc ang",
        "spk2gender": "03 f\n8 m\n",
    }.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def test_a_kaldi_folder_is_read_with_paths_from_where_its_recipe_ran(kaldi):
    assert found("kaldi", path="sets/train") == EXPECTED
    assert clips("kaldi", path="sets/train")[["utterance", "sex"]].values.tolist()[:2] == [
        ["a", "female"],
        ["b", "male"],
    ]
    (kaldi / "utt2spk").write_text("a a\nb b\nc c\n")
    assert set(clips("kaldi", path="sets/train")["speaker"]) == {""}


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("wav.scp", "x touch ran |", "line 3: this is a command, which is never run"),
        ("wav.scp", "one other.wav", "given twice"),
        ("segments", "d nowhere 0 1", "'nowhere' is not in wav.scp"),
        ("segments", "d long 1", "expected an utterance"),
        ("text", "\nz sad", "'z' is in neither"),
        ("text", "\nd what a day it is", "transcript"),
    ],
)
def test_a_fault_in_a_kaldi_folder_is_refused_with_its_line(kaldi, name, line, message):
    with (kaldi / name).open("a") as file:
        file.write(line)
    with pytest.raises(serbench.InputError, match=message):
        found("kaldi", path="sets/train")
    assert not list(kaldi.parents[2].rglob("ran"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "file,emotion,start,end\n03a00Wa.wav,anger,#N/A,0.2", "line 2: its start is '#N/A'"),
        ("t.jsonl", '```json\n{"file": "03a00Wa.wav", "emotion": "anger"}\n```', "line 1: broken JSON"),
    ],
)
def test_a_start_that_is_an_error_and_text_around_json_are_refused_by_line(study, name, text, message):
    (study.emodb / name).write_text(text)
    with pytest.raises(serbench.InputError, match=message):
        serbench.inspect({"table": {"path": f"emodb/{name}"}}, data=study.data)
