"""Time sliders in Chromium, from the move to the next frame after their figure is drawn."""

from statistics import median

from playwright.sync_api import Locator

# A live slider's handle answers to keys. Either kind of figure is new once plotly holds new data.
_MOVE = """async (slider, forward) => {
  const box = slider.closest("figure.explore, .jp-OutputArea");
  const plot = () => box.querySelector(".js-plotly-plot");
  const [old, state, start] = [plot().data, box.dataset.state, performance.now()];
  if (slider instanceof HTMLInputElement) {
    slider.stepUp(forward ? 1 : -1);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  } else {
    const key = forward ? "ArrowRight" : "ArrowLeft";
    slider.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  }
  const settled = () => !state || box.dataset.state !== state;
  const drawn = () => plot()?._fullLayout && plot().data !== old && settled();
  do await new Promise(requestAnimationFrame);
  while (!drawn() && performance.now() - start < 20000);
  await new Promise((done) => setTimeout(done));
  return (performance.now() - start) / 1000;
}"""
_AT_THE_END = "s => +(s.value ?? s.ariaValueNow) >= +(s.max ?? s.ariaValueMax)"
_AT_THE_START = "s => +(s.value ?? s.ariaValueNow) == 0"


def slowest(sliders: Locator, pause: int) -> float:
    """Move each slider three steps, `pause` ms apart. Return the greatest median time."""
    medians = []
    for slider in sliders.all():
        slider.scroll_into_view_if_needed()
        forward, times = True, []
        if slider.evaluate(_AT_THE_START) and slider.evaluate(_AT_THE_END):
            continue
        for _ in range(3):
            forward ^= slider.evaluate(_AT_THE_END if forward else _AT_THE_START)
            slider.page.wait_for_timeout(pause)
            times.append(slider.evaluate(_MOVE, forward))
        medians.append(median(times))
    return max(medians)
