// Entering an answer: arrow keys and pasting in a grid, and the signs that a phone's keyboard hides.
{
  const changed = (field) => field.dispatchEvent(new Event("input", { bubbles: true }));

  for (const grid of document.querySelectorAll(".cells")) {
    const cells = [...grid.querySelectorAll("input")];
    const columns = Number(grid.style.getPropertyValue("--columns"));
    const down = grid.matches(".matrix") ? columns : 1;

    grid.addEventListener("keydown", (event) => {
      const { target, key } = event;
      if (event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
      const step = {
        ArrowLeft: target.selectionStart === 0 && -1,
        ArrowRight: target.selectionEnd === target.value.length && 1,
        ArrowUp: -down,
        ArrowDown: down,
      }[key];
      const next = step && cells[cells.indexOf(target) + step];
      if (!next) return;
      event.preventDefault();
      next.focus();
      next.select();
    });

    grid.addEventListener("paste", (event) => {
      const text = event.clipboardData.getData("text").replace(/^[\r\n]+|[\r\n]+$/g, "");
      if (!/[\t\n]/.test(text)) return;
      event.preventDefault();
      const start = cells.indexOf(event.target);
      let rows = text.split(/\r?\n/).map((line) => line.split("\t"));
      if (down === 1 && rows.every((row) => row.length === 1)) rows = [rows.flat()];
      const fits = rows.every((row, i) => (start % columns) + row.length <= columns && cells[start + i * columns]);
      // Lines with no tabs, such as NumPy prints, are a whole matrix and not its first column.
      const isWhole = !text.includes("\t") && /[[\],;]|\d +[-\d]/.test(text) && down > 1;
      if (fits && !isWhole) {
        rows.forEach((row, i) => row.forEach((cell, j) => (cells[start + i * columns + j].value = cell.trim())));
      } else {
        // Nothing is dropped, so the preview says if it has the wrong shape.
        for (const cell of cells) cell.value = "";
        cells[0].value = rows.map((row) => row.join("  ")).join(/\]\s*,?\s*\n/.test(text) ? " " : "; ");
      }
      changed(event.target);
    });
  }

  const SIGNS = { "/": "Divide", "-": "Minus", "^": "Power", "√": "Square root", "(": "Open bracket", ")": "Close bracket" };
  const keys = Object.assign(document.createElement("div"), { className: "signs" });
  let field;
  for (const [sign, name] of Object.entries(SIGNS)) {
    const key = { type: "button", className: "second", textContent: sign, ariaLabel: name, tabIndex: -1 };
    keys.append(Object.assign(document.createElement("button"), key));
  }
  keys.addEventListener("mousedown", (event) => event.preventDefault()); // or the keyboard would close
  keys.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    field.setRangeText(target.textContent, field.selectionStart, field.selectionEnd, "end");
    field.focus();
    changed(field);
  });

  const offerSigns = (target) => {
    if (!target.matches("[data-draft] :is([type=text], textarea):not(.prose-input)")) return;
    field = target;
    const last = target.closest(".cells") ?? target;
    if (last.nextElementSibling !== keys) last.after(keys);
  };
  addEventListener("focusin", ({ target }) => offerSigns(target));
  offerSigns(document.querySelector("[data-focus] :is([type=text], textarea)") ?? document.body);
  offerSigns(document.activeElement);
}
