name: tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: The README's test command
        if: github.event_name != 'schedule'
        shell: bash
        run: python3 -m pip install -qU --no-user --target .uv uv && .uv/bin/uv run --group test pytest
      - name: The newest dependencies, since pip ignores the caps in pyproject.toml
        if: github.event_name == 'schedule'
        shell: bash
        run: |
          python -m pip install --upgrade pip
          python -m pip install --upgrade --editable . --group test
          python -m pytest

  site:
    runs-on: ubuntu-latest
    env:
      CARDLAB_REQUIRE_BROWSER: "1"
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build the site, and read it at a phone's width
        run: |
          python3 -m pip install -qU --no-user --target .uv uv
          .uv/bin/uv run --group site --group test pytest -n0 tests/browser/test_site.py
