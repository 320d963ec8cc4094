# Builds and tests on the real systems, and against NumPy's nightly. It publishes nothing.
# It passes actionlint, but has not been run.
name: wheels

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install "cibuildwheel==4.*"
      - run: cibuildwheel --config-file .github/cibuildwheel.toml
      - uses: actions/upload-artifact@v6
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl

  clang-cl:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install ".[test]"
        env:
          CC: clang-cl
      - run: pytest -n auto --ignore tests/targets --ignore tests/package

  numpy-nightly:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - run: pip install ".[test]"
      - name: Put tonight's NumPy under the built extension, as a user's upgrade would
        run: pip install --upgrade "numpy @ git+https://github.com/numpy/numpy"
      - run: pytest -n auto -m "not emulated"
