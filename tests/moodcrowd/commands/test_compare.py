def test_compare_without_votes_says_what_it_leaves_out(command, tmp_path):
    rows = [f"{word} dish {n},{word}" for n in range(20) for word in ("good", "bad")]
    (path := tmp_path / "labelled.csv").write_text("\n".join(["text,label", *rows]))
    done = command("compare", path, "--splits", 2, "--max-texts", 30)
    assert done.code == 0
    assert "CL2V and CLMV are left out" in done.out
    assert "sample of 30 of the 40" in done.out
    assert done.out.count("linear SVM  ") == 3
