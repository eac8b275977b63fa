// A short tour of the Explore page. It points at things, and the page stays usable throughout.
(() => {
  const STEPS = [
    ["#list", "Groups at high risk", "Each row is a short rule. The bar shows how common the outcome is in the group, and its tick how common it is overall. Click a row to pick it."],
    ["#g-field:not([hidden]), #c-field", "Small and sure, or large and rough", "Drag to the left for groups with few mistakes, and to the right for groups that find more patients. Your picks stay."],
    ["#distribution-card", "Who is in a group", "Patients with the outcome are counted upward, and the others downward. A good group fills much of the upper grey and little of the lower."],
    ["#hull-card", "How good a group is", "Higher finds more patients, and further left makes fewer mistakes. The lines join the best rules found. Click a point to pick it."],
    ["nav", "Then make it yours", "Subgroup edits a rule and shows its typical patients. Evidence puts it to the test. Open takes your own table, and Report gives you a file to hand in."],
  ];
  const GAP = 10;
  let step = null;

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const box = make("dialog", { id: "tour", ariaLabel: "Tour" });
  const ring = make("div", { id: "tour-ring" });

  function show(number) {
    step = number;
    const [, title, text] = STEPS[step];
    const last = step === STEPS.length - 1;
    const button = (className, name, onclick) => make("button", { className, onclick }, name);
    const onward = button("button primary", last ? "Done" : "Next", () => (last ? end() : show(step + 1)));
    const buttons = [
      make("span", { className: "help grow" }, `${step + 1} of ${STEPS.length}`),
      ...(last ? [] : [button("link", "End the tour", end)]),
      ...(step ? [button("button", "Back", () => show(step - 1))] : []),
      onward,
    ];
    box.replaceChildren(make("h2", {}, title), make("p", {}, text), make("div", { className: "buttons" }, ...buttons));
    document.body.append(ring, box);
    box.show();
    onward.focus({ preventScroll: true });
  }

  // On each frame, since the page may still be loading, or change size.
  function follow() {
    if (step === null) return;
    const at = document.querySelector(STEPS[step][0])?.getBoundingClientRect();
    ring.hidden = !at?.width;
    if (at?.width) {
      const { width, height } = box.getBoundingClientRect();
      const top = at.bottom + GAP + height < innerHeight ? at.bottom + GAP : at.top - GAP - height;
      const left = Math.min(at.left, innerWidth - width - GAP);
      const pixels = (sides) => Object.fromEntries(Object.entries(sides).map(([k, v]) => [k, `${v}px`]));
      Object.assign(box.style, pixels({ left: Math.max(GAP, left), top: Math.max(GAP, top) }));
      Object.assign(ring.style, pixels({ left: at.left, top: at.top, width: at.width, height: at.height }));
    }
    requestAnimationFrame(follow);
  }

  function end() {
    step = null;
    box.close();
    box.remove();
    ring.remove();
    document.getElementById("start-tour").focus();
  }

  document.addEventListener("click", ({ target }) => {
    if (!target.closest("#start-tour")) return;
    const running = step !== null;
    document.getElementById("to-explore").click();
    show(0);
    if (!running) follow();
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && step !== null && end());
  window.addEventListener("hashchange", () => step !== null && location.hash !== "#explore" && end());
})();
