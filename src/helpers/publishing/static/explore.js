// Draws the figures that helpers.publishing.states packs into a page, and runs their sliders.
"use strict";

(() => {
  async function unzip(base64) {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  }

  // Plotly writes into what it is given, so every call builds new objects.
  function unpack(value, pool) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map((item) => unpack(item, pool));
    if ("@" in value) return unpack(pool[value["@"]], pool);
    if ("@steps" in value) {
      let sum = 0;
      return value["@steps"].map((step) => (step === null ? null : (sum += step) / value.scale));
    }
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unpack(item, pool)]));
  }

  function followPage(layout) {
    const page = getComputedStyle(document.documentElement);
    const ink = page.getPropertyValue("--pst-color-text-base").trim();
    const template = ((layout.template ??= {}).layout ??= {});
    template.font = { ...template.font, color: ink };
    template.paper_bgcolor = template.plot_bgcolor = "rgba(0,0,0,0)";
    if (template.colorway?.length === 1) template.colorway = [ink];
    // On a touch screen, a drag must scroll the page.
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false;
    // The element keeps the height, so that the page never jumps.
    delete layout.height;
    return layout;
  }

  async function activate(figure) {
    const { pool, states, labels, config } = await unzip(figure.querySelector("script").textContent);
    const sliders = [...figure.querySelectorAll("input")];
    const plot = figure.querySelector(".explore-plot");
    const player = figure.querySelector("audio");

    async function draw() {
      let index = 0;
      sliders.forEach((slider, i) => {
        const label = labels[i][slider.valueAsNumber];
        slider.nextElementSibling.textContent = label;
        slider.setAttribute("aria-valuetext", label);
        index = index * labels[i].length + slider.valueAsNumber;
      });
      const { data, layout, sound } = unpack(states[index], pool);
      if (player && player.src !== sound) player.src = sound;
      await Plotly.react(plot, data, followPage(layout), config);
      figure.dataset.state = index;
    }

    await draw();
    figure.querySelector(".explore-controls").addEventListener("input", draw);
    new MutationObserver(draw).observe(document.documentElement, { attributeFilter: ["data-theme"] });
    new ResizeObserver(() => plot.offsetParent && Plotly.Plots.resize(plot)).observe(plot);
  }

  document.addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll("figure.explore").forEach(activate);
  });
})();
