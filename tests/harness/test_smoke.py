from pathlib import Path

from support.runs import document, repetitions, rows


def test_the_smoke_profile_runs_every_task_and_judges_nothing(local_smoke):
    done, out = local_smoke
    assert "remaining" in done.stderr
    assert done.stderr.count("the report so far: ") >= 4

    plan, lines = document(out / "plan.json"), repetitions(out)
    ran = {record["task"] for line in lines for record in line["records"]}
    assert ran >= {task["name"] for task in plan["tasks"]} - {"net.probe"}
    assert {line["case"] for line in lines} == {c["id"] for c in plan["cases"] if not c["skipped"]}
    assert all(any(record["verified"] for record in line["records"]) for line in lines)
    assert not [warning for line in lines for warning in line["warnings"]]

    figures = rows(out / "figures.csv")
    assert len(figures) == 217
    assert not {"match", "better", "worse", "different"} & {row["verdict"] for row in figures}

    manifest = document(out / "manifest.json")
    assert manifest["links"]
    assert [host["name"] for host in manifest["hosts"]] == ["local"]
    for name in ("manifest.json", "plan.json", "records.jsonl"):
        text = (out / name).read_text()
        assert f"{out.parents[1]}/" not in text
        assert f"{Path(__file__).parents[2]}/" not in text
