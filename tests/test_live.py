"""The notebooks under a kernel: in JupyterLab, and through papermill."""

import shutil

import jupytext
import nbformat
import pages
from commands import ROOT, run
from playwright.sync_api import expect

NOTEBOOK = ROOT / "notebooks" / "source_filter.ipynb"


def test_a_live_slider_changes_its_figure_and_sound_in_jupyterlab(browser, tmp_path):
    shutil.copy(NOTEBOOK, tmp_path)
    with (
        pages.jupyter_lab(tmp_path) as server,
        pages.running(browser, *server, NOTEBOOK.name) as page,
    ):
        cell = page.locator(".jp-CodeCell", has=page.get_by_role("slider")).first
        curve, player = cell.locator(".js-line").first, cell.locator("audio")
        shape, sound = curve.get_attribute("d"), player.get_attribute("src")
        cell.get_by_role("slider").first.press("ArrowRight")
        expect(cell.locator(".widget-readout").first).to_have_text("160")
        expect(player).not_to_have_attribute("src", sound, timeout=20_000)
        page.wait_for_function(
            "([cell, old]) => (cell.querySelector('.js-line')?.getAttribute('d') ?? old) != old",
            arg=[cell.element_handle(), shape],
        )
        expect(cell.locator(".js-plotly-plot")).to_have_count(1)


def test_papermill_leaves_figures_that_draw_with_no_kernel_and_no_network(browser, tmp_path):
    run("papermill", NOTEBOOK, "out.ipynb", "-p", "lpc_order", 16, cwd=tmp_path)
    outputs = [
        o.get("data", {})
        for cell in nbformat.read(tmp_path / "out.ipynb", 4).cells
        for o in cell.get("outputs", [])
    ]
    assert any("At order 16" in output.get("text/markdown", "") for output in outputs)
    assert sum("application/vnd.plotly.v1+json" in output for output in outputs) == 2
    run("jupyter-nbconvert", "--to=html", "out.ipynb", cwd=tmp_path)
    with browser.new_context(offline=True) as context:
        context.route("http*://**", lambda route: route.abort())
        page = context.new_page()
        page.goto((tmp_path / "out.html").as_uri())
        expect(page.locator(".js-plotly-plot:has(.js-line)")).to_have_count(2)


def test_papermill_fails_clearly_on_a_value_out_of_range(tmp_path):
    output = run("papermill", NOTEBOOK, "out.ipynb", "-p", "lpc_order", 99, cwd=tmp_path, status=1)
    assert output.strip().endswith("lpc_order must be a whole number from 10 to 20, got 99")


def test_papermill_fails_if_a_live_figure_cannot_be_drawn(tmp_path):
    source = (
        "from helpers.publishing import explore\nexplore(lambda n: 1 / n, n=[0, 1], caption='')"
    )
    jupytext.write(jupytext.reads(f"# %%\n{source}", "py:percent"), tmp_path / "in.ipynb")
    output = run(
        "papermill",
        "in.ipynb",
        "out.ipynb",
        "-k",
        "python3",
        "-l",
        "python",
        cwd=tmp_path,
        status=1,
    )
    assert "ZeroDivisionError" in output
