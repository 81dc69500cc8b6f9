name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  app:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The app needs a C library as new as its builder's, so this is the oldest on offer.
          - { os: ubuntu-22.04, name: linux-x86_64, command: dist/Askwell/Askwell }
          - { os: macos-14, name: macos-arm64, command: dist/Askwell.app/Contents/MacOS/Askwell }
          - { os: windows-2022, name: windows-x86_64, command: dist/Askwell/askwell-cli.exe }
    runs-on: ${{ matrix.os }}
    env:
      ARCHIVE: Askwell-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python run.py app
      - name: Have the app download its models, add the sample and answer
        run: |
          ${{ matrix.command }} -p trial.askwell add resources/askwell_resources/sample
          ${{ matrix.command }} -p trial.askwell ask "When was Voyager 1 launched?" | grep 1977
      - if: runner.os == 'Linux'
        run: tar -C dist -czf "$ARCHIVE.tar.gz" Askwell
      - if: runner.os == 'macOS'
        run: ditto -c -k --keepParent dist/Askwell.app "$ARCHIVE.zip"
      - if: runner.os == 'Windows'
        run: python -m zipfile -c "$ARCHIVE.zip" dist/Askwell
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: Askwell-*

  wheel:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pipx run build --wheel
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/*.whl

  draft:
    if: github.ref_type == 'tag'
    needs: [app, wheel]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
