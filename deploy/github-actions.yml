# Save this as .github/workflows/formbot.yml in a private copy of the repository, and add there:
#   the secret FORMBOT_KEY: the contents of the service account's key file
#   the variable FORMBOT_ALLOW: whose spreadsheets to watch, such as example.edu
name: formbot

on:
  schedule:
    - cron: "7 * * * *" # off the hour, when GitHub is busiest
  workflow_dispatch:

permissions:
  contents: read

concurrency: formbot

jobs:
  serve:
    runs-on: ubuntu-latest
    timeout-minutes: 50
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
          cache: pip
          cache-dependency-path: pyproject.toml
      - run: pip install .
      - name: Visit each spreadsheet
        env:
          FORMBOT_KEY: ${{ secrets.FORMBOT_KEY }}
          FORMBOT_ALLOW: ${{ vars.FORMBOT_ALLOW }}
        run: |
          umask 077
          printf '%s' "$FORMBOT_KEY" > "$RUNNER_TEMP/key.json"
          unset FORMBOT_KEY
          formbot serve --once --credentials "$RUNNER_TEMP/key.json"
