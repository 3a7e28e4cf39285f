import json

ROWS = """item,annotator,label,keywords,text,truth
1,a,pos,"[[0, 4]]",Good soup,pos
1,b,pos,"[[0, 4]]",Good soup,pos
2,a,neg,"[[0, 4]]",Cold soup,neg
2,b,neg,"[[0, 4]]",Cold soup,neg
"""


def test_the_report_comes_as_json_or_as_tables(command, tmp_path):
    (votes := tmp_path / "votes.csv").write_text(ROWS)
    result = json.loads(command("agreement", votes, "--json").out)
    assert result["alpha"] == result["fleiss_kappa"] == result["keywords"]["overlap"] == 1
    assert result["gold"] == {"items": 2, "accuracy": 1}
    assert set(result["per_label"]) == {"pos", "neg"}
    assert set(result["per_annotator"]) == {"a", "b"}
    assert command("agreement", votes).out.split()[:2] == ["alpha", "1.000"]


def test_keywords_are_scored_even_with_no_texts(command, tmp_path):
    rows = 'item,annotator,label,keywords\n1,a,x,"[[0, 4]]"\n1,b,x,"[[0, 4], [5, 9]]"\n'
    (votes := tmp_path / "votes.csv").write_text(rows)
    keywords = json.loads(command("agreement", votes, "--json").out)["keywords"]
    assert (round(keywords["overlap"], 2), keywords["alpha"]) == (0.67, None)
    assert "texts" in keywords["reason"]


def test_one_annotator_gets_an_explanation(command, tmp_path):
    (votes := tmp_path / "votes.csv").write_text("item,annotator,label\n1,a,x\n2,a,y\n")
    finished = command("agreement", votes)
    assert finished.code == 0
    assert "Only one annotator" in finished.out
