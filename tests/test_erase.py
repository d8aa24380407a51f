import shutil
from pathlib import Path

from helpers import exported, play, refusal, tactful, write


def everything_in(*folders):
    return "".join(p.name + p.read_text() for folder in folders for p in Path(folder).rglob("*") if p.is_file())


def test_erase_reaches_every_copy_in_the_folders_given():
    play("pc1", {"q01": 1}, participant="Zoë 17")
    (path,) = Path("pc1").iterdir()
    write(f"pc1/.{path.name}.ab.tmp", path.read_text()[:30])
    write("pc2/backup/renamed.json", path.read_text())
    write("pc2/cut short.json", path.read_text()[:900])
    play("pc2", {}, participant="zoë 17")
    play("pc2", {}, participant="Zoë 1")
    output = tactful("erase", "Zoë 17", "--data", "pc1", "--data", "pc2", "--yes").stdout
    assert "2 playthrough(s)" in output and "5 file(s)" in output and "Earlier exports" in output
    assert "u00eb 17" not in everything_in("pc1", "pc2") and not list(Path("pc1").glob(".*"))
    assert [row["participant"] for row in exported("pc1", "--data", "pc2")] == ["Zoë 1"]


def test_an_old_copy_stays_out_and_a_later_use_of_the_id_stays_in(data):
    play(data, {"q01": 1}, participant="P1")
    play("forgotten pc", {"q01": 2}, participant="P1")
    shutil.copytree(data, "backup")
    tactful("erase", "P1", "--data", data, stdin="y\n")
    shutil.copytree("backup", data, dirs_exist_ok=True)
    play(data, {"q01": 3}, participant="P1")
    assert [row["q01"] for row in exported("forgotten pc", "--data", data)] == ["3"]


def test_erase_asks_first_and_notices_a_wrong_id(data):
    play(data, {}, participant="P1")
    tactful("erase", "P1", "--data", data, stdin="n\n", code=1)
    assert "No file of 'P11'" in refusal("erase", "P11", "--data", data, "--yes")
    assert len(list(data.iterdir())) == len(exported(data)) == 1


def test_withdrawal_erases_that_playthrough_alone(data):
    play(data, {"q01": 1}, participant="P1")
    talk = play(data, {"q01": 2}, participant="P1", finish=False)
    shutil.copytree(data, "backup")
    talk.withdraw(talk.now)
    talk.close(talk.now)
    assert everything_in(data).count('"participant"') == 1
    assert [row["q01"] for row in exported(data, "--data", "backup")] == ["1"]
