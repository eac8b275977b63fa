// Dash's controls take no name for screen readers, and give their radio buttons and tick boxes the
// roles of a list. This names each after the words that stand by it, and corrects the roles.
(() => {
  const UNNAMED = `:is(.dash-input-element, textarea, input[type=file], [role=slider], .dash-options-list)`;

  function wordsBy(control) {
    const labelled = control.id && document.querySelector(`label[for="${CSS.escape(control.id)}"]`);
    const own = labelled?.textContent ?? control.closest("[title]")?.title;
    const legend = control.closest("fieldset")?.querySelector("legend")?.textContent;
    return own || legend || control.closest(".card")?.querySelector("h2").textContent || "Options";
  }

  function mend() {
    for (const list of document.querySelectorAll(".segments, .switches, .dash-radioitems")) {
      const role = list.matches(".dash-radioitems") ? "radiogroup" : "group";
      if (list.role !== role) list.role = role;
      for (const option of list.querySelectorAll("label:is([role], [aria-selected])")) {
        option.role = option.ariaSelected = null;
      }
    }
    for (const control of document.querySelectorAll(`#frame ${UNNAMED}`)) {
      const name = wordsBy(control);
      if (control.ariaLabel !== name) control.ariaLabel = name;
    }
    // Dash has Tab land on a hidden box, which passes the focus on to the button beside it.
    for (const relay of document.querySelectorAll(".dash-dropdown-focus-target[tabindex='0']")) {
      relay.tabIndex = -1;
      relay.parentElement.querySelector("button.dash-dropdown").tabIndex = 0;
    }
  }

  // After a pause, so as never to hold up a repaint.
  let timer;
  new MutationObserver(() => {
    timer ??= setTimeout(() => {
      mend();
      timer = undefined;
    }, 150);
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-selected"] });
})();
