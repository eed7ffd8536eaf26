"use strict";

const PAUSE = 150; // milliseconds without typing before a draft is saved
const RETRY = 2000;
const boxes = [...document.querySelectorAll("[data-draft]")];

function fieldsOf(box) {
  const controls = [...box.querySelectorAll("input:not([type=hidden]), select, textarea")];
  const isTick = (control) => control.type === "radio" || control.type === "checkbox";
  return controls.filter((c) => c.checked || !isTick(c)).map((c) => [c.name, c.value.trim()]);
}

function answerOf(box) {
  const values = fieldsOf(box).map(([, value]) => value);
  return values.some(Boolean) ? values.map((value) => value || "?").join(", ") : "";
}

// Saves go one at a time, so that an older draft never lands on a newer one.
let saving = Promise.resolve();

async function save(box) {
  const preview = box.querySelector(".preview");
  const [answer, body] = [answerOf(box), new URLSearchParams(fieldsOf(box))];
  try {
    const response = await fetch(box.dataset.draft, { method: "POST", body, keepalive: true });
    if (!response.ok && response.status !== 409) throw new Error(response.statusText);
    if (response.ok) box.querySelector("[type=hidden]").value = answer;
    preview.innerHTML = (await response.text()).trim();
  } catch {
    preview.innerHTML = '<span class="fault">Not saved. Is mlexam serve still running?</span>';
    saveAfter(RETRY, box);
  }
}

const waiting = new Map();

function saveAfter(delay, box) {
  clearTimeout(waiting.get(box));
  const later = () => waiting.delete(box) && (saving = saving.then(() => save(box)));
  waiting.set(box, setTimeout(later, delay));
}

for (const box of boxes) {
  box.addEventListener("input", () => saveAfter(PAUSE, box));
  box.querySelector("textarea")?.addEventListener("keydown", (event) => {
    const check = box.closest("form").querySelector("[value=check]");
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) check?.click();
  });
}
addEventListener("pagehide", () => waiting.forEach((_, box) => save(box)));
addEventListener("submit", (event) => {
  if (!event.defaultPrevented && event.target.querySelector("[data-draft]")) waiting.clear();
});

// A page that Back has restored would show an old state, and start the same round again.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// After a mistake the address names the verdict, which is to be read first.
const form = document.querySelector("[data-focus]");
const first = form?.querySelector("input:not([type=hidden]), select, textarea, button");
if (location.hash.startsWith("#mark-")) {
  document.getElementById(location.hash.slice(1))?.focus();
} else if (first) {
  const hasBegun = document.querySelector(".mark, .tip, [role=alert]");
  (form.querySelector("input:checked") ?? first).focus({ preventScroll: true });
  if (first.type === "text") first.setSelectionRange(first.value.length, first.value.length);
  if (hasBegun) form.scrollIntoView({ block: "center" });
}

const exam = document.querySelector("[data-seconds]");
if (exam) {
  const deadline = Date.now() + 1000 * exam.dataset.seconds;
  const clock = document.getElementById("clock");
  const blanks = () => boxes.filter((box) => !answerOf(box)).length;
  const timer = setInterval(tick, 250);

  function tick() {
    const left = Math.max(Math.ceil((deadline - Date.now()) / 1000), 0);
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    clock.classList.toggle("fault", left <= 60);
    const count = `${boxes.length - blanks()} of ${boxes.length} answered`;
    document.getElementById("answered").textContent = count;
    if (!left) {
      clearInterval(timer);
      handIn();
    }
  }

  // Leaving this page while the server is down would lose what it could not save.
  async function handIn() {
    try {
      await fetch("/assets/app.js", { cache: "no-store" });
      waiting.clear();
      exam.submit();
    } catch {
      document.getElementById("answered").textContent = "Start mlexam serve again to hand in.";
      setTimeout(handIn, RETRY);
    }
  }

  tick();
  exam.addEventListener("submit", (event) => {
    const question = `${blanks()} of the parts have no answer. Hand in all the same?`;
    if (blanks() && !confirm(question)) event.preventDefault();
  });
}
