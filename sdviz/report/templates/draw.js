// Figures are drawn at a fixed width, so that the screen shows what will be printed.
const config = JSON.parse(document.body.dataset.config);
for (const place of document.querySelectorAll("[data-figure]")) {
  const { data, layout, height } = JSON.parse(place.dataset.figure);
  const size = { width: place.clientWidth, height: height ?? 320 };
  window.Plotly.newPlot(place, data, { ...layout, ...size }, config);
}
