import json

import pytest


@pytest.fixture
def saved(tmp_path):
    """Save text, bytes or a JSON value, and give the path."""

    def save(content, name="table.csv"):
        if not isinstance(content, str | bytes):
            lines = content if name.endswith(".jsonl") else [content]
            content = "".join(json.dumps(line) + "\n" for line in lines)
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
