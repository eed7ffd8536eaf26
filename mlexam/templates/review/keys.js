// Keyboard shortcuts. A key does what a click on the element with that `data-key` would do,
// or goes to it if it is a field. In a field, only Enter and Escape are shortcuts, unless Alt is held.
{
  const NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };
  const FIELDS = "textarea, select, input:not([type=checkbox], [type=radio])";
  const keyed = [...document.querySelectorAll("[data-key]")];
  let isLeaving = false;

  for (const element of keyed) {
    const hint = document.createElement("kbd");
    hint.textContent = NAMES[element.dataset.key] ?? element.dataset.key;
    hint.ariaHidden = "true";
    const label = element.labels?.[0] ?? element; // a field cannot hold its own hint
    (label.querySelector("[data-hint]") ?? label).append(hint);
    (element.control ?? element).ariaKeyShortcuts = element.dataset.key;
  }

  // On a Mac, Alt turns a key into another character. On some keyboards, digits need Shift.
  const keyOf = ({ key, code, altKey }) =>
    /^Digit\d$/.test(code) || (altKey && /^Key.$/.test(code) && !/^[a-z]$/.test(key)) ? code.at(-1).toLowerCase() : key;

  addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.ctrlKey || event.metaKey || event.isComposing || target.closest("dialog")) return;
    const key = keyOf(event);
    if (key.startsWith("Arrow") && (event.altKey || target.matches(".scrolls, [type=radio]"))) return;
    if (key === "Escape" && target.matches("textarea")) return target.blur(); // and keep its text
    if (key === "Enter" && (event.shiftKey || target.matches("a, button, summary"))) return;
    const inField = target.matches(FIELDS);
    if (inField && !event.altKey && key !== "Enter" && key !== "Escape") return;
    // Enter in a field belongs to that field's own form.
    const isOwn = (element) => !(key === "Enter" && target.form) || element.form === target.form;
    const element = keyed.find((one) => one.dataset.key === key && isOwn(one) && one.checkVisibility());
    if (!element) return inField && key === "Escape" ? target.blur() : undefined;
    event.preventDefault();
    // A key that is held down must not act on pages that nobody has seen.
    if (event.repeat || isLeaving) return;
    if (element.matches(FIELDS)) element.focus();
    else element.click();
  });

  addEventListener("submit", (event) => {
    if (event.defaultPrevented) return;
    isLeaving = true;
    setTimeout(() => (isLeaving = false), 3000); // the page stays if loading is stopped
    if (event.submitter?.dataset.busy) event.submitter.textContent = event.submitter.dataset.busy;
  });
  // A page that Back has restored would show an old state.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}
