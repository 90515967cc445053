# The README's main job and the tests, on the three systems, with the libraries that users get.
name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line ends as they are, since tests compare stored files by their digests
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install
        run: python -m pip install --no-cache-dir -e '.[test]'
      - name: The main job
        working-directory: ${{ runner.temp }}
        run: |
          harness run --model char-lstm --parser udpipe --out main
          test -s main/report.html
      - name: A killed run leaves no worker, and resumes
        run: python .ci/killed_run.py
      - name: The tests
        # Without CI, a test skips what this machine has not got, such as the real corpora or TeX.
        run: env -u CI pytest
