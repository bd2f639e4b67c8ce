import pytest

from ifsm import InputError, InputWarning, read_documents

DOG, BANK = "The dog chased a cat.", "Banks raised their rates."


def saved(folder, name, content):
    (folder / name).write_text(content, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"id,text\n007,{DOG}\n8,{BANK}\n"),
        ("a.csv", f"\ufeffExport\r\n\r\nBody;Doc ID\r\n{DOG};007\r\n\r\n{BANK};8\r\n"),
        ("a.jsonl", f'{{"id": "007", "text": "{DOG}"}}\n{{"id": 8, "text": "{BANK}"}}\n'),
        (
            "a.json",
            f'[{{"id": "007", "a": {{"b": "{DOG}"}}}}, {{"id":8, "a":{{"b": "{BANK}"}}}}]',
        ),
        ("a.json", f'{{"007": "{DOG}", "8": "{BANK}"}}'),
        (
            "a.json",
            f'{{"r": [{{"id": "007", "text": "{DOG}"}}, {{"id": 8, "text": "{BANK}"}}]}}',
        ),
    ],
)
def test_rows_and_records_keep_their_ids(tmp_path, name, content):
    assert read_documents(saved(tmp_path, name, content)) == {"007": DOG, "8": BANK}


def test_a_file_is_one_document_or_one_for_each_line(tmp_path):
    path = saved(tmp_path, "a.txt", f"{DOG}\n\n{BANK}\n")
    assert read_documents(path) == {"a.txt": f"{DOG}\n\n{BANK}"}
    assert read_documents(path, lines=True) == {"a.txt, line 1": DOG, "a.txt, line 3": BANK}


def test_chosen_columns_are_joined_and_empty_rows_kept(tmp_path):
    path = saved(tmp_path, "a.csv", f"key,head,story\nx,Pets,{DOG}\ny,,\n")
    documents = read_documents(path, text_column="head,story", id_column="key")
    assert documents == {"x": f"Pets\n\n{DOG}", "y": ""}


def test_repeated_ids_lose_no_document(tmp_path):
    path = saved(tmp_path, "a.csv", f"id,text\n1,{DOG}\n1,{BANK}\n")
    with pytest.warns(InputWarning, match="line 3: the id '1' is repeated"):
        assert read_documents(path) == {"a.csv, line 2": DOG, "a.csv, line 3": BANK}
    with pytest.raises(InputError, match="line 3: the id '1' is repeated"):
        read_documents(path, id_column="id")


def test_a_folder_names_what_it_leaves_out(tmp_path):
    saved(tmp_path, "a.md", f"*{DOG}*")
    saved(tmp_path, "b.csv", f"id,text\n1,{BANK}\n")
    broken = saved(tmp_path, "c.jsonl", '{"text": "cut')
    with pytest.warns(InputWarning, match=r"Left out: .*c\.jsonl"):
        assert read_documents(tmp_path) == {"a.md": DOG, "b.csv, 1": BANK}
    with pytest.raises(InputError, match="not valid JSON"):
        read_documents(broken)
    with pytest.raises(InputError, match="ids but no text"):
        read_documents(saved(tmp_path, "ids.csv", "id\na1\na2\n"))
    with pytest.raises(InputError, match="no text"):
        read_documents(saved(tmp_path, "empty.txt", ""))
