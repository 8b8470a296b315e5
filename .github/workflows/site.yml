# Publishes the site on GitHub Pages, and the notebooks that its buttons open in Colab.
# tests/browser/test_site.py runs the steps "pages" and "notebooks".
name: site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency:
  group: site

env:
  # Colab opens notebooks from a repository, not from Pages. Each run replaces this branch.
  NOTEBOOKS_BRANCH: colab-notebooks

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install
        run: |
          python3 -m pip install -qU --no-user --target .uv uv
          .uv/bin/uv sync --group site
          echo "$PWD/.venv/bin" >> "$GITHUB_PATH"
      - name: Build the pages
        id: pages
        run: |
          colab="https://colab.research.google.com/github/$GITHUB_REPOSITORY/blob/$NOTEBOOKS_BRANCH"
          python -m sphinx -W -c website . "$RUNNER_TEMP/site" -d "$RUNNER_TEMP/doctrees" \
            -D "colab_folder=$colab" \
            -D "html_theme_options.repository_url=https://github.com/$GITHUB_REPOSITORY" \
            -D html_theme_options.use_repository_button=true
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site
      - name: Let git push to this repository
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh auth setup-git
      - name: Push notebooks that install cardlab from this commit
        id: notebooks
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          repository="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          python -m cardlab handout "$RUNNER_TEMP/notebooks" --solutions \
            --install-from "git+$repository@$GITHUB_SHA"
          cd "$RUNNER_TEMP/notebooks"
          git init -q -b "$NOTEBOOKS_BRANCH"
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          git add .
          git commit -q -m "Write the notebooks of $GITHUB_SHA for Colab"
          git push --force "$repository" "$NOTEBOOKS_BRANCH"

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deployment
