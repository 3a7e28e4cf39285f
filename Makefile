PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# PyPI's torch for Linux brings 3 GB of CUDA. Set this to nothing if you want that build.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: run install test lint migrations

run: install
	$(BIN)/moodcrowd serve $(ARGS)

install: $(VENV)/installed

$(VENV)/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-deps --retries 0 $(TORCH_INDEX:%=--extra-index-url %) \
		"$$(grep '^torch==' requirements.txt)"
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

test: install
	$(BIN)/python -m pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Each app has one initial migration, made afresh from its models. Run it in the venv.
migrations:
	rm -f */migrations/0*.py
	python manage.py makemigrations --no-header --skip-checks moodcrowd annotate recommend
