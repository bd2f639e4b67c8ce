import json

import pytest

from ifsm import InputWarning, read_documents
from ifsm.base.errors import InputError, NotProseError
from ifsm.corpus.text import prose
from support.writers import TEXT_WRITERS

DOG, COW = "The dog chased a cat.", "A farmer sold the cow."
GERMAN = "Der Hund jagte die Katze durch den Garten. Die Mutter hat das Gift in den Rock getan."
FOREIGN = {
    "German": GERMAN,
    "French": "Le chien poursuit le chat dans le jardin, mais il ne peut pas l'attraper.",
    "Spanish": "El perro persigue al gato por el jardín, pero no lo alcanza.",
    "Dutch": "De hond jaagt op de kat, maar het dier is niet bang voor een hond.",
    "Finnish": "Koira ajoi kissaa takaa, mutta kissa ei pelännyt sitä lainkaan.",
    "Russian": "Собака гналась за кошкой по саду.",
    "Japanese": "犬が庭で猫を追いかけました。",
}
NOT_PROSE = {
    "settings.py": '"""The settings."""\nimport os\n\nPASSWORD = "hunter2"\nPORT = 80\n',
    "app.log": "2024-01-05 10:00:01 INFO The user logged in from 10.0.0.1\n" * 3,
    "access.log.1": '10.0.0.1 - - [05/Jan/2024:10:00:01 +0000] "GET / HTTP/1.1" 200 5\n' * 3,
    "sys.log": "Jan  5 10:00:01 host sshd[12]: Accepted the key of root from 10.0.0.1\n" * 3,
    "run.sh": "#!/bin/sh\n# It removes the files that are old.\nrm old\n",
    "main.c": "/* The dog chased a cat, and this is the program for it. */\n#include <stdio.h>\n"
    'int main(void) {\n  puts("hi");\n  return 0;\n}\n',
    "site.css": "body {\n  color: red;\n  margin: 0;\n}\n",
    "db.yaml": "database:\n  host: db.internal\n  user: admin\n  password: hunter2\n",
    "a.min.js": "function(e){var t=e.f(1);return g(t,{a:n[0]})};" * 9,
    "db.ini": "[database]\nhost = db.internal\nuser = admin\n",
    "poetry.lock": '[[package]]\nname = "a"\nversion = "1.0"\n',
    "schema.sql": "CREATE TABLE users (\n  user_id int,\n  name text\n);\n",
    "key.pem": "-----BEGIN KEY-----\n" + "MIIEvQ0BAD4Nkq9w0BAQEFAASC8Kcw\n" * 4,
}
DATA = {
    "a.json": json.dumps({"host": "db.internal", "password": "hunter2"}),
    "b.json": json.dumps([{"x": 1, "y": 2}]),
    "log.jsonl": '{"time": "10:00:01", "level": "info", "message": "The user logged in"}\n' * 3,
    "people.csv": "name,address\nAnn Lee,12 Main Street Leeds\nBo Chan,4 Mill Lane York\n",
    "numbers.tsv": "x\ty\n1\t2\n3\t4\n",
    "a.xml": "<config><host>db.internal</host><key>hunter2</key></config>",
    "numbers.txt": "1.5 2.5 3.5\n4.5 5.5 6.5\n",
}
ENGLISH = [
    "The zorbo chased a blick.",
    "Zorbo blick frandle wug.",
    "diabetes",
    "COVID-19",
    "dog\ncat\npg_views\nBRCA1\nfoie gras",
    "Police Arrest Man After Chase\nDe Niro Wins Los Angeles Award\nMen Die In War",
    "printer broken\nVPN down since 9:30\nERROR when saving a file\ncannot log in",
    "2024-01-05 10:00:01 The customer says that the printer jams.",
    "Pt c/o SOB x 3 d. BP 120/80, HR 72. Metformin 500 mg PO bid.\nHb = 9.1 g/dL, se 0.2 (n = 25).",
    "Remove cover.\nLoosen screws (2).\nSet torque to 5 Nm;\nrefit cover.",
    "Ludwig van Beethoven met Charles de Gaulle in Rio de la Plata, et cetera.",
    "The motto is Der Hund und die Katze, which the farmers took from a song that they knew.",
]


@pytest.mark.parametrize("name", NOT_PROSE)
def test_code_and_logs_are_refused_by_suffix_and_by_content(files, name):
    for saved_as in (name, "notes.txt", "notes"):
        with pytest.raises(NotProseError, match=r"is (source code|a log|data).*--format text"):
            files.texts(saved_as, NOT_PROSE[name])
    assert files.texts(name, NOT_PROSE[name], format="text")


@pytest.mark.parametrize("name", DATA)
def test_data_in_a_folder_is_no_prose(files, name):
    with pytest.raises(NotProseError, match=r"is (data without prose|a log)"):
        files.texts(name, DATA[name], named=False)


def test_a_table_of_words_is_read_if_it_or_its_column_is_named(files):
    table = "id,text\n1,dog\n2,cat\n"
    assert files.texts("a.csv", table) == ["dog", "cat"]
    assert files.texts("a.csv", table, named=False, text_column="text") == ["dog", "cat"]


def test_an_unclear_table_of_prose_is_a_fault_and_not_data(files):
    with pytest.raises(InputError, match="--text-column"):
        files.texts("a.csv", f"ask,reply\n{DOG},{COW}\n", named=False)


@pytest.mark.parametrize("name", ["a.png", "a.txt"])
def test_binary_files(files, name):
    with pytest.raises(NotProseError, match="is binary"):
        files.texts(name, b"\x89PNG\r\n\x1a\n" + bytes(range(256)))


@pytest.mark.parametrize("text", ENGLISH)
def test_unusual_english_is_kept(files, text):
    assert " ".join(files.texts("a.txt", text)).split() == text.split()
    assert " ".join(files.texts("a.jsonl", json.dumps({"text": text}))).split() == text.split()


@pytest.mark.parametrize("language", FOREIGN)
@pytest.mark.parametrize("suffix", ["txt", "html", "jsonl"])
def test_other_languages(files, language, suffix):
    name, text, write = f"a.{suffix}", FOREIGN[language], TEXT_WRITERS[suffix]
    with pytest.raises(NotProseError, match=r"is not in English.*--format") as refusal:
        files.texts(name, write([text]))
    assert files.texts(name, write([text]), format=str(refusal.value).split()[-1][:-1]) == [text]
    assert files.texts(name, write([DOG, text, COW])) == [DOG, COW]
    assert [note.endswith("this is not in English.") for note in files.notes] == [True]


def test_code_and_other_languages_within_plain_text_are_named(files):
    text = f"{DOG}\n{GERMAN}\n{COW}\n\npassword: hunter2\nHOST=10.0.0.1\n\n{DOG}\n"
    assert [(p.text, p.place) for p in files.passages("a.txt", text)] == [
        (DOG, "line 1"),
        (COW, "line 3"),
        (DOG, "line 8"),
    ]
    assert [note.partition(", ")[2] for note in files.notes] == [
        "line 2: this is not in English.",
        "line 5: this is source code or settings.",
    ]


def test_documents_are_screened_too(tmp_path):
    saved = {"de.txt": GERMAN, "en.txt": DOG, "mixed.csv": f"id,text\n1,{GERMAN}\n2,{COW}\n"}
    for name, content in {**saved, **NOT_PROSE}.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.warns(InputWarning) as notes:
        assert read_documents(tmp_path) == {"en.txt": DOG, "mixed.csv, 2": COW}
    causes = "source code", "a log", "de.txt is not in English", "mixed.csv, line 2"
    assert all(any(cause in str(note.message) for note in notes) for cause in causes)
    assert len(notes) < len(NOT_PROSE)
    with pytest.raises(NotProseError, match=r"de\.txt is not in English"):
        read_documents(tmp_path / "de.txt")
    assert read_documents(tmp_path / "de.txt", format="text") == {"de.txt": GERMAN}


def test_a_mixed_folder_gives_a_model_of_its_prose(tiny, tmp_path):
    (folder := tmp_path / "mixed").mkdir()
    for name, content in {"a.txt": DOG, "de.txt": GERMAN, **NOT_PROSE, **DATA}.items():
        (folder / name).write_text(content, encoding="utf-8")
    with pytest.warns(InputWarning):
        model = tiny.run("default", tmp_path / "run", corpus=folder, until="parse")
    statuses = model.table("sources")["status"].to_pylist()
    assert statuses.count("not prose") == 1 + len(NOT_PROSE | DATA)
    assert model.manifest.stages["read"].counts["characters"] == len(DOG)


def test_shell_commands_without_a_first_line_that_says_so_are_code():
    script = [
        "cd /srv/app",
        "git pull origin main",
        "pip install -r requirements.txt",
        "mysql -u root -pletmein shop",
        "sudo systemctl restart app",
    ]
    assert prose.kind_of_text("\n".join(script)) == prose.CODE
    wrapped = ["The command takes", "the option -r when it is given a folder", "and then stops."]
    assert prose.kinds_of_lines([*wrapped, "", script[3]]) == [None] * 4 + [prose.CODE]


@pytest.mark.parametrize(
    "opening",
    [
        "[2024-03-01 10:15:22] ann: ",
        "[2024-03-01 10:15:22] Seán O'Neil: ",
        "2024-03-01 10:15:22 Dr. Ray: ",
        "01/03/2024, 10:15 - Mary-Jo: ",
        "[1.3.24, 9:15:22 PM] Ann: ",
        "[10:15] <ann_9> ",
        "12/03/2024, 09:10 - +44 7700 900123: ",
        "\u200e[12/03/2024, 09:10:02] ~\u202fAnn: ",
        "12/03/2024,\xa009:10\xa0\u2013\xa0Ann: ",
    ],
)
def test_a_chat_gives_its_messages(files, opening):
    said = ["did you water the tomatoes this morning", "yes and the beans got some compost", "ok"]
    chat = "".join(f"{opening}{text}\n" for text in [*said, "<Media omitted>"])
    assert files.texts("chat.txt", chat, False) == said
    assert not files.notes


def test_a_log_that_names_its_programs_is_no_chat(files):
    log = "2024-03-01 10:15:22 worker: job_17 wrote /var/tmp/a.bin rc=0\n" * 3
    with pytest.raises(NotProseError, match="a log"):
        files.texts("out.txt", log)


@pytest.mark.parametrize(
    "posts",
    [
        ["@bob_1 @cat_2 @dan_3 totally agree", "#blessed #sunday coffee time"],
        [
            "RT @news_bot: Storm floods harbour https://example.org/2024/03/01/storm-floods-town",
            "$AAPL $TSLA $MSFT stocks rally today",
        ],
    ],
)
def test_posts_are_prose(files, posts):
    assert files.texts("posts.txt", "\n".join(posts), False) == posts


@pytest.mark.parametrize(
    ("name", "header", "row", "texts"),
    [
        ("a.csv", "id,text\n", "1,{}\n", ["Too expensive", "Friendly staff", "Price"]),
        ("a.jsonl", "", '{{"comment": "{}"}}\n', ["slow delivery", "good value", "fine"]),
        ("a.csv", "time,severity,text\n", "2024-03-01 10:15:22,CRITICAL,{}\n", [DOG, COW]),
        ("a.jsonl", "", '{{"at": "10:15:22", "level": "ERROR", "body": "{}"}}\n', [DOG, COW]),
    ],
    ids=["answers", "comments", "tickets", "tickets in JSON"],
)
def test_short_answers_and_tickets_in_a_folder_are_prose(files, name, header, row, texts):
    assert files.texts(name, header + "".join(map(row.format, texts)), False) == texts


@pytest.mark.parametrize("header", ["text", "answer", "Feedback"])
def test_a_single_column_of_like_sentences_loses_only_its_header(files, header):
    texts = [f"The farmer sold cow number {n}." for n in range(3)]
    assert files.texts("a.csv", "\n".join([header, *texts])) == texts


def test_runs_of_rich_text_in_json_make_one_sentence(files):
    runs = ["She bought a ", {"type": "bold", "text": "new"}, " car."]
    content = json.dumps([{"text": DOG}, {"text": runs}])
    assert files.texts("a.json", content) == [DOG, "She bought a new car."]


@pytest.mark.parametrize(
    "heading",
    ["09:10:02 From Ann Berg to Everyone:", "Ann Berg  9:10 AM", "Ann Berg, [12.03.2024 09:10]"],
)
def test_a_speaker_on_a_line_of_its_own_is_no_message(files, heading):
    assert files.texts("chat.txt", f"{heading}\n{DOG}\n{heading}\n{COW}\n", False) == [DOG, COW]


def test_a_lone_line_with_a_time_is_no_chat_heading(files):
    assert files.texts("a.txt", f"Team Meeting  9:10 AM\n\n{DOG}") == ["Team Meeting 9:10 AM", DOG]


@pytest.mark.parametrize("opening", ["12/03/2024, 09:10 - ", "[12/03/2024, 09:10:02] Farm: \u200e"])
def test_a_messenger_s_notices_are_no_messages(files, opening):
    notice = f"{opening}Messages and calls are end-to-end encrypted."
    assert files.texts("a.txt", f"{notice}\n12/03/2024, 09:11 - Ann: {DOG}") == [DOG]


def test_a_diary_s_entries_are_no_notices(files):
    entries = [f"12/03/2024, 09:10 - {DOG}", f"12/03/2024, 09:11 - {COW}"]
    assert files.texts("a.txt", "\n".join(entries)) == entries


def test_an_image_is_named_without_advice(files):
    with pytest.raises(NotProseError, match=r"a\.png is binary, not text\.$"):
        files.texts("a.png", b"\x89PNG", named=False)


@pytest.mark.parametrize(
    "table",
    [
        'ResponseId,text\nResponse ID,What did you see?\n"{""ImportId"":""_recordId""}",'
        f'"{{""ImportId"":""QID1""}}"\nR_1,{DOG}\nR_2,{COW}',
        f"What did you see?\n{DOG}\n{COW}",
        f'Farm report\n""\nanswer\n{DOG}\n{COW}',
        f"id,cost,text\na,1,{DOG}\nb,2,{COW}\nTotal,3,",
    ],
    ids=["Qualtrics", "question", "title", "total"],
)
def test_a_survey_s_headings_and_total_are_no_documents(tmp_path, table):
    (tmp_path / "a.csv").write_text(table)
    assert list(read_documents(tmp_path / "a.csv").values()) == [DOG, COW]


def test_a_column_of_questions_keeps_its_first(files):
    questions = ["Who sold the cow?", DOG, "Who chased the cat?"]
    assert files.texts("a.csv", "\n".join(questions)) == questions


def test_a_messengers_placeholders_are_no_messages(files):
    said = ["The dog chased a cat. <This message was edited>", "This message was deleted"]
    said += ["Missed voice call", "The cow ate the hay."]
    chat = "\n".join(f"12/03/2026, 09:1{n} - Ann: {text}" for n, text in enumerate(said))
    assert " ".join(files.texts("chat.txt", chat)) == "The dog chased a cat. The cow ate the hay."
