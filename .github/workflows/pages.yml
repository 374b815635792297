name: Test and deploy

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: .ci/run
      - name: Build with SciPy, and compare its odeint with a native run
        id: scipy
        continue-on-error: true
        timeout-minutes: 15
        run: |
          python build.py --with-scipy
          .venv/bin/python -m pytest --scipy-site=dist tests/e2e/test_scipy.py::test_the_real_scipy_agrees_with_a_native_run
          echo "The site has SciPy. Its odeint agreed with a native run." >> "$GITHUB_STEP_SUMMARY"
      - name: Build without SciPy instead
        if: steps.scipy.outcome != 'success'
        run: |
          rm -rf dist
          python build.py
          echo "::warning::The site was built without SciPy."
          {
            echo "**The site was built without SciPy**, which could not be bundled or failed its test in the browser."
            echo "Compare has one stored run of odeint, and a stand-in. The log of the step *Build with SciPy* has the cause."
          } >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  deploy:
    if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
