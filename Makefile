PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# PyPI's torch for Linux brings 3 GB of CUDA. Set this to nothing if you want that build.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: run install test lint migrations lock translations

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

# The lock leaves torch's CUDA packages out: the build that is installed asks for its own.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--fork-strategy fewest --no-annotate --no-header --quiet --output-file requirements.txt
	sed -i -E '/^(nvidia-|cuda-|triton)/d' requirements.txt

translations:
	python manage.py makemessages --all --no-location --no-obsolete --no-wrap --ignore tests
	python manage.py compilemessages --ignore .venv
