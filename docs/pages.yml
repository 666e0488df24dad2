# Publishes lossviz on GitHub Pages. In your own copy of the lossviz repository, save this file as
# .github/workflows/pages.yml, and set Settings → Pages → Source to "GitHub Actions".
# If there is a file named lecture.toml beside README.md, the site presents that.
name: Publish lossviz

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - uses: actions/setup-node@v7
        with:
          node-version: "26"
      - run: pip install .
      - run: lossviz site public ${{ hashFiles('lecture.toml') && '--lecture lecture.toml' || '' }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
