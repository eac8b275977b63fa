// Small behaviours that need no server: saving figures, leaving forms, and noticing it has gone.
(() => {
  const LINE_HEIGHT = 17;

  // The picture gets the title and caption from the figure's `meta`, so it can stand alone.
  function save(name, format) {
    const plot = document.querySelector(`#${name} .js-plotly-plot`);
    const { data, layout } = JSON.parse(JSON.stringify({ data: plot.data, layout: plot.layout }));
    const { title, caption } = layout.meta;
    const below = 64 + LINE_HEIGHT * caption.length;
    layout.title = { text: `<b>${title}</b>`, x: 0.02, y: 0.98, yanchor: "top", font: { size: 15 } };
    layout.margin = { l: 64, r: 24, t: 96, b: below + 12 };
    layout.annotations = [
      ...(layout.annotations ?? []),
      {
        text: caption.join("<br>") || " ",
        ...{ xref: "paper", x: 0, xanchor: "left", yref: "paper", y: 0, yanchor: "top" },
        ...{ yshift: -60, align: "left", showarrow: false, font: { size: 11 } },
      },
    ];
    const size = { width: 960, height: 480 + below, scale: format === "png" ? 3 : 1 };
    window.Plotly.downloadImage({ data, layout }, { format, filename: `sdviz-${name}`, ...size });
  }

  function closePopovers(except) {
    for (const popover of document.querySelectorAll(".popover[open]")) {
      if (popover !== except) popover.open = false;
    }
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-save]");
    if (button) save(button.dataset.save, button.dataset.format);
    if (target.closest("#start-over")) {
      const remembered = Object.keys(sessionStorage).filter((key) => key.startsWith("_dash_persistence"));
      for (const key of remembered) sessionStorage.removeItem(key);
    }
  });
  document.addEventListener("pointerdown", ({ target }) => {
    if (!target.closest(".dash-dropdown-content")) closePopovers(target.closest(".popover"));
  });
  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape" && !target.closest(".dash-dropdown-content")) closePopovers();
  });

  // What is typed about a column must not be lost for want of a click on Apply.
  let editing = false;
  function followEditor({ type, key, target }) {
    if (target.closest(".dash-dropdown-content")) return;
    const inside = Boolean(target.closest("#edit-form"));
    const entered = type === "keydown" && key === "Enter" && target.matches("input");
    const left = editing && !inside && target.id !== "edit-apply";
    if (left || (inside && entered)) document.getElementById("edit-apply")?.click();
    editing = inside;
  }
  for (const type of ["pointerdown", "focusin", "keydown"]) {
    document.addEventListener(type, followEditor, true);
  }

  // A double click means one click, except on the buttons that step through something.
  const STEPPING = "[id$=-undo], [id$=-redo], #members-on, #members-back, #edit-up, #edit-down, #tour *";
  window.addEventListener(
    "click",
    (event) => {
      const once = event.target.closest("button.button, button.link, button.icon, .choosable .ag-row");
      if (event.detail > 1 && once && !once.matches(STEPPING)) event.stopPropagation();
    },
    true,
  );

  // A tap that also ends the typing in a box waits for that edit, or it would act on old values.
  const AFTER_EDITS =
    "nav a, #save-study, .product button, #set-aside, #score-export, #members-download, .chip .icon, .score-rule .icon";
  const busy = () => Boolean(document.querySelector("._dash-loading-callback"));
  window.sdvizIdle = async () => {
    let looks = 0;
    do await new Promise((resolve) => setTimeout(resolve, 30));
    while (busy() && ++looks < 100);
  };
  document.addEventListener(
    "click",
    async (event) => {
      const button = event.target.closest(AFTER_EDITS);
      if (!button || !event.isTrusted || event.ctrlKey || event.metaKey) return;
      event.stopPropagation();
      event.preventDefault();
      await window.sdvizIdle();
      document.getElementById(button.id)?.click();
      if (button.closest(".menu")) closePopovers();
    },
    true,
  );

  // Dash says nothing when a request fails, and the old numbers would pass for new ones.
  window.sdvizAnswered = (callback, result) => {
    if (result?.error) document.body.classList.add("offline");
  };
})();
