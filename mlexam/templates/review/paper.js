// Reading boxes without leaving the page, and undoing.
{
  const rows = [...document.querySelectorAll("form[data-next]")];
  const undo = document.querySelector("#undo");
  const field = (row) => row.elements.text;
  let saving = Promise.resolve(); // one at a time, so that undo takes back the last

  const visit = (row) => {
    field(row).focus({ preventScroll: true });
    field(row).select();
    row.scrollIntoView({ block: "center" });
  };

  const ask = async (row, method, data) => {
    const body = new URLSearchParams(data);
    const [address, options] = method === "GET" ? [`${row.action}?${body}`, {}] : [row.action, { body }];
    try {
      const reply = await fetch(address, { method, headers: { Accept: "application/json" }, ...options });
      return { isOk: reply.ok, ...(await reply.json()) };
    } catch {
      return { tone: "wrong", score: "This was not saved. Check that mlexam is running, and reload the page." };
    }
  };

  const show = (row, { tone, score }) =>
    Object.assign(row.querySelector("output"), { className: `mark ${tone}`, textContent: score });

  const save = async (row, data) => {
    const reply = await ask(row, "POST", data);
    show(row, reply);
    if (!reply.isOk) {
      row.classList.remove("is-saved");
      return visit(row);
    }
    field(row).defaultValue = data.get("text");
    undo.elements.token.value = data.get("token");
    undo.querySelector("span").textContent = reply.did;
    undo.hidden = false;
  };

  rows.forEach((row, index) => {
    let typing;
    field(row).addEventListener("input", () => {
      row.classList.remove("is-saved");
      clearTimeout(typing);
      typing = setTimeout(async () => {
        const data = new FormData(row);
        const reply = await ask(row, "GET", data);
        if (data.get("text") === field(row).value) show(row, reply);
      }, 200);
    });
    row.addEventListener("submit", (event) => {
      event.preventDefault();
      clearTimeout(typing);
      if (!row.querySelector("img").naturalWidth) return; // nobody has seen it yet
      const data = new FormData(row);
      row.elements.token.value = crypto.randomUUID?.() ?? `${Math.random()}`;
      row.classList.add("is-saved");
      saving = saving.then(() => save(row, data));
      const unsaved = () => [...rows.slice(index + 1), ...rows].find((one) => !one.matches(".is-saved"));
      if (unsaved()) return visit(unsaved());
      saving.then(() => !unsaved() && row.dataset.next && location.assign(row.dataset.next));
    });
  });
  if (rows.length) field(rows[0]).select();

  undo.addEventListener("submit", (event) => {
    event.preventDefault();
    saving.then(() => undo.submit());
  });

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const next = rows.includes(target.form) && rows[rows.indexOf(target.form) + { ArrowUp: -1, ArrowDown: 1 }[key]];
    const isEdited = target.matches("input") && target.value !== target.defaultValue && !target.closest(".is-saved");
    if (next) visit(next);
    else if (key === "z" && (event.ctrlKey || event.metaKey) && !isEdited) saving.then(() => undo.hidden || undo.submit());
    else if (key !== "Enter" || !event.repeat) return; // a held key would confirm boxes unseen
    event.preventDefault();
  });
}
