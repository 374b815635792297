"""A student's code in a worker of its own."""

from playwright.sync_api import expect

from tests.e2e import driver
from tests.lab.simulate.test_code import RIGHT

REACH_OUT = "import pyodide_js\nprint(pyodide_js.runPython.constructor('return typeof indexedDB + typeof fetch')())"


def test_code_runs_is_stopped_and_kept_and_can_harm_nothing(open_page):
    page = open_page("simulate/code", viewport={"width": 360, "height": 740})
    code, output = page.get_by_test_id("code"), page.get_by_test_id("code-output")

    def run(text):
        code.fill(text)
        page.get_by_test_id("run-code").click()

    run(RIGHT)
    expect(driver.part(page, "code-status")).to_have_text("4 of 4 steps are right.")
    expect(page.locator("[data-panel=code] .legend").first).to_have_text("Your EulerYour RK4odeintExact")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    run("a = 1\nbig = np.ones(10**8)")
    expect(output).to_contain_text("Line 2: big = np.ones(10**8)\nMemoryError")
    run(REACH_OUT)
    expect(output).to_have_text("undefinedundefined")
    run("while True:\n    print('again')")
    expect(output).to_contain_text("…")
    page.get_by_test_id("stop-code").click()
    expect(output).to_contain_text("Stopped")

    code.fill("for n in range(2):")
    code.press("Enter")
    code.press_sequentially("print(n, len(runs))")
    page.reload()
    expect(code).to_have_value("for n in range(2):\n    print(n, len(runs))")
    page.get_by_test_id("run-code").click()
    expect(output).to_have_text("0 0\n1 0")
