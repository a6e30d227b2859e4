PYTHON ?= python3
BIN := .venv/bin
EXTRAS := server,postgres,llamaparse,evals,dev
TORCH := torch==2.13.0
# macOS 13 has neither of these, so a Mac takes the latest that it can within pyproject.toml's bounds.
NATIVE := $(if $(filter Darwin,$(shell uname)),,'$(TORCH)' 'onnxruntime==1.32.0')

.PHONY: demo test test-full check pins

# On Linux, PyPI's torch brings 3 GB of CUDA. A machine with no GPU takes the CPU build instead.
.venv: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	if [ "$$(uname)" = Linux ] && ! command -v nvidia-smi >/dev/null; then \
		$(BIN)/pip install --quiet --no-deps '$(TORCH)+cpu' 2>/dev/null || \
		$(BIN)/pip install --quiet --no-deps '$(TORCH)+cpu' --index-url https://download.pytorch.org/whl/cpu; \
	fi
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt $(NATIVE) --editable '.[$(EXTRAS)]'
	touch .venv

demo: .venv
	$(BIN)/legajo demo

test: .venv
	$(BIN)/pytest -n 3 --dist loadfile

test-full: .venv
	$(BIN)/pytest -m ''

check: .venv
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# After changing the dependencies: pin what is installed.
pins:
	$(BIN)/uv pip install --python $(BIN)/python --editable '.[$(EXTRAS)]'
	$(BIN)/uv pip freeze --python $(BIN)/python --exclude-editable | grep -vE '^(torch|onnxruntime|pip|nvidia-.*|cuda-.*|triton)==' > constraints.txt
