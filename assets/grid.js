// The cells and events of the grids. React sets all text as text, never as markup.
window.dashAgGridComponentFunctions = {
  Pick({ value, data }) {
    const h = window.React.createElement;
    return h(
      "span",
      { className: "pick" },
      h("input", {
        type: "checkbox",
        checked: Boolean(value?.colour),
        readOnly: true,
        tabIndex: -1,
        "aria-label": data.words.join(" and "),
        style: { accentColor: value?.colour || undefined },
      }),
      value?.name && h("b", { style: { borderColor: value.colour || "transparent" } }, value.name),
    );
  },

  // A long rule breaks between its conditions, not within one.
  Words({ value }) {
    const h = window.React.createElement;
    const label = value.label && h("div", { key: "label", className: "help" }, value.label);
    const phrases = value.phrases.flatMap((phrase, i) => [
      i ? " " : "",
      h("span", { key: i, className: "phrase" }, i > 0 && h("small", null, "AND "), phrase),
    ]);
    return [...phrases, label];
  },

  Factor({ value }) {
    const h = window.React.createElement;
    return h("span", { className: "phrase" }, value.text, " ", h("small", null, value.kind));
  },

  Pair({ value }) {
    const h = window.React.createElement;
    const bar = ({ value: share, text, colour }, key) =>
      h(
        "span",
        { key, className: "share" },
        h(
          "span",
          { className: "track" },
          h("span", { className: "fill", style: { width: `${100 * share}%`, background: colour } }),
        ),
        text,
      );
    return h("span", { className: "pair-of-bars" }, value.map(bar));
  },

  Bars({ value }) {
    const h = window.React.createElement;
    const top = Math.max(...value, 1);
    const bar = (count, key) =>
      h("span", { key, style: { height: `${(100 * count) / top}%`, minHeight: count ? 1 : 0 } });
    return h("span", { className: "bars" }, value.map(bar));
  },

  Share({ value }) {
    const h = window.React.createElement;
    return h(
      "span",
      { className: "share" },
      h(
        "span",
        { className: "track" },
        h("span", { className: "fill", style: { width: `${100 * value.value}%` } }),
        h("span", { className: "tick", style: { left: `${100 * value.base}%` } }),
      ),
      value.text,
    );
  },
};

// A chosen row goes to its grid's store. The grid never sees the click: it would first report it
// to Dash in several ways that nothing here uses, and that takes a tenth of the time to a repaint.
for (const type of ["click", "keydown"]) {
  document.addEventListener(
    type,
    (event) => {
      const row = event.target.closest?.(".choosable .ag-row");
      if (!row || (type === "keydown" && event.key !== " " && event.key !== "Enter")) return;
      event.stopPropagation();
      event.preventDefault();
      const grid = window.dash_ag_grid.getApi(row.closest(".choosable").id);
      const { id } = grid.getDisplayedRowAtIndex(Number(row.getAttribute("row-index"))).data;
      const { store } = grid.getGridOption("context");
      // Each click waits for the one before it, whose result it builds on.
      window.sdvizRowClicks = (window.sdvizRowClicks ?? Promise.resolve()).then(() => {
        // The time makes a second click on the same row a change.
        window.dash_clientside.set_props(store, { data: { id, at: Date.now() } });
        return window.sdvizIdle();
      });
    },
    true,
  );
}
