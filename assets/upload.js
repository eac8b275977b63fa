// Opening a file. The browser streams it from disk, so its size costs the tab no memory.
(() => {
  const MOST_BYTES = 2e9; // the server's limit, checked here too so as not to send it all first
  let sending = null;

  function show(failed, ...parts) {
    const bar = document.getElementById("upload");
    bar.className = failed ? "failed" : "";
    bar.replaceChildren(...parts);
  }

  function button(text, onclick) {
    return Object.assign(document.createElement("button"), { className: "link", onclick }, { textContent: text });
  }

  function fail(message) {
    show(true, message, button("Dismiss", () => show(false)));
  }

  // `kind` is file, study or second. The time makes the same choice again a change.
  function choose(kind, chosen) {
    show(false);
    window.dash_clientside.set_props(`chosen-${kind}`, { data: { ...chosen, at: Date.now() } });
  }

  function send(file, kind = "file") {
    sending?.abort();
    if (file.size > MOST_BYTES) {
      fail(`${file.name} is larger than 2 GB. Save only the rows and columns that you need.`);
      return;
    }
    const request = (sending = new XMLHttpRequest());
    const bar = document.createElement("progress");
    show(false, `Sending ${file.name}`, bar, button("Cancel", () => request.abort()));
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total || 0);
    request.onabort = () => show(false);
    request.onerror = () => fail(`${file.name} could not be sent. Check that it is a file, and that sdviz is running.`);
    request.onload = () => {
      const answer = request.response;
      if (answer?.study || answer?.file) choose(answer.study ? "study" : kind, answer);
      else fail(answer?.problem ?? `${file.name} was refused. Reload the page and try again.`);
    };
    request.responseType = "json";
    request.open("POST", "/upload");
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.setRequestHeader("X-File-Name", encodeURIComponent(file.name));
    request.send(file);
  }

  document.addEventListener("click", ({ target }) => {
    const wanted = target.closest("[data-open]")?.dataset.open;
    if (wanted === "file" || wanted === "second") {
      const input = Object.assign(document.createElement("input"), { type: "file" });
      input.onchange = () => input.files.length && send(input.files[0], wanted);
      input.click();
    } else if (wanted) {
      choose("file", { example: wanted });
    }
  });

  // A file may be dropped anywhere. Otherwise the browser would leave the page to show it.
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) document.body.classList.remove("dragging");
  });
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dragging");
    if (!hasFiles(event) || event.defaultPrevented) return;
    event.preventDefault();
    if (event.dataTransfer.files.length > 1) fail("Drop one file at a time.");
    else send(event.dataTransfer.files[0]);
  });
})();
