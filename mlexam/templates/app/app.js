"use strict";

const SEAL = document.querySelector("[name=csrf_token]")?.value; // only a hosted class has one
const PAUSE = SEAL ? 400 : 150; // milliseconds without typing before a draft is saved
const SPREAD = 5000; // milliseconds over which a class's pages leave an exam whose time is up
const RETRY = 2000;
const PATIENCE = 30000;
const SETTLING = 500; // as long as the animation of that name in app.css
const boxes = new Map([...document.querySelectorAll("[data-draft]")].map((box) => [box.dataset.draft, box]));
const trouble = document.getElementById("trouble");
const skew = 1000 * document.body.dataset.now - Date.now();
const serverTime = () => (Date.now() + skew) / 1000;

const controlsOf = (box) => [...box.querySelectorAll("input:not([type=hidden]), select, textarea")];
const isTick = (control) => control.type === "radio" || control.type === "checkbox";
const valuesOf = (box) => controlsOf(box).filter((c) => c.checked || !isTick(c)).map((c) => c.value);
const columnsOf = (box) => Number(box.querySelector("[name^=columns-]")?.value ?? 0);

// The text that the server makes of a part's controls.
function answerOf(values, columns) {
  const texts = values.map((value) => value.trim());
  if (!texts.slice(columns ? 1 : 0).some(Boolean)) return texts[0] ?? "";
  const before = (index) => (!index ? "" : !columns ? ", " : index % columns ? "\t" : "\n");
  return texts.map((text, index) => before(index) + (text || "?")).join("");
}

// Gives a reply that is no failure, or throws an error that is fit to show.
async function post(address, body, accepted = []) {
  const options = { method: "POST", body, headers: { "X-Script": "1" }, signal: AbortSignal.timeout(PATIENCE) };
  const reply = await fetch(address, options).catch(() => {
    throw new Error(SEAL ? "The server cannot be reached. Keep this page open." : "Is mlexam serve still running?");
  });
  if (reply.ok || accepted.includes(reply.status)) return reply;
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  throw new Error(page.getElementById("cause")?.textContent ?? `The server replied ${reply.status}.`);
}

// Drafts. Each is in the browser's storage before it is sent, so it outlasts the tab and the server.

const unsaved = new Map();
const bodyOf = ({ name, values, columns = 0, at }) =>
  new URLSearchParams([...values.map((v) => [name, v]), [`columns-${name}`, columns], ["at", at], ["csrf_token", SEAL ?? ""]]);
let saving = Promise.resolve();
let timer;
let hasStorage = true;

function withStorage(use) {
  try {
    return use();
  } catch {
    hasStorage = false; // it is blocked, or full
  }
}

async function save(address, draft) {
  const box = boxes.get(address);
  const preview = box?.querySelector(".preview");
  try {
    // 409 is a part that has been marked, and 404 one from a history that is gone.
    const reply = await post(address, bodyOf(draft), box ? [409] : [409, 404]);
    if (box) box.querySelector("[name^=saved-]").value = answerOf(draft.values, draft.columns);
    if (box) preview.innerHTML = (await reply.text()).trim();
  } catch (error) {
    if (!box) return;
    preview.innerHTML = '<span class="fault"></span>';
    preview.firstChild.textContent = `Not saved yet. ${error.message}`;
    saveAfter(RETRY);
    throw error;
  }
  if (unsaved.get(address) === draft) unsaved.delete(address);
  withStorage(() => {
    if (localStorage[address] === JSON.stringify(draft)) localStorage[address] = JSON.stringify({ ...draft, saved: true });
  });
}

// One at a time, so that an older preview never replaces a newer one.
function saveAll() {
  const all = async () => {
    let failure;
    for (const [address, draft] of [...unsaved]) await save(address, draft).catch((error) => (failure = error));
    return failure;
  };
  return (saving = saving.then(all));
}

function saveAfter(delay) {
  clearTimeout(timer);
  timer = setTimeout(saveAll, delay);
}

for (const [address, box] of boxes) {
  box.addEventListener("input", ({ target }) => {
    const draft = { name: target.name, values: valuesOf(box), columns: columnsOf(box), at: serverTime() };
    unsaved.set(address, draft);
    withStorage(() => (localStorage[address] = JSON.stringify(draft)));
    saveAfter(PAUSE);
  });
}

withStorage(() => {
  for (const [address, stored] of Object.entries(localStorage).filter(([key]) => key.includes("/draft?"))) {
    const [draft, box] = [JSON.parse(stored), boxes.get(address)];
    if (box ? draft.at <= box.dataset.at : draft.saved) {
      localStorage.removeItem(address);
      continue;
    }
    unsaved.set(address, draft);
    (box ? controlsOf(box) : []).forEach((control, index) => {
      if (isTick(control)) control.checked = draft.values.includes(control.value);
      else control.value = draft.values[index] ?? "";
    });
  }
});
saveAll();

addEventListener("pagehide", () => unsaved.forEach((draft, address) => navigator.sendBeacon(address, bodyOf(draft))));
addEventListener("beforeunload", (event) => !hasStorage && unsaved.size && event.preventDefault());
// A page that Back has restored would show an old state, and start the same round again.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Actions. One runs at a time, and the page is left only once it has succeeded.

let isBusy = false;

async function act(form, button) {
  if (isBusy) return false;
  isBusy = true;
  try {
    const failure = await saveAll();
    if (failure) throw failure;
    const body = new URLSearchParams(new FormData(form));
    if (button?.name) body.append(button.name, button.value);
    const reply = await post(button?.getAttribute("formaction") ?? form.getAttribute("action"), body);
    const next = new URL(reply.headers.get("Location"), location);
    if (next.hash) next.searchParams.set("at", Date.now()); // a new fragment alone would load nothing
    withStorage(() => (sessionStorage.place = JSON.stringify([form.getAttribute("action"), scrollY])));
    location.assign(next);
    setTimeout(() => (isBusy = false), RETRY); // in case the load is stopped
    return true;
  } catch (error) {
    trouble.textContent = `That did not go through, and what you typed is still here. ${error.message}`;
    return (isBusy = false);
  }
}

addEventListener("submit", (event) => {
  event.preventDefault();
  act(event.target, event.submitter);
});

// After a mistake the address names the verdict, which is to be read first.
const form = document.querySelector("[data-focus]");
// In a grid or menus that are partly filled, the first gap is where to go on.
const entries = [...(form?.querySelectorAll(".cells input, select") ?? [])];
const isTypedWhole = entries[0]?.matches("input") && !entries.slice(1).some((entry) => entry.value);
const gap = isTypedWhole ? null : entries.find((entry) => !entry.value);
const first = gap ?? form?.querySelector("input:not([type=hidden]), select, textarea, button");
const [lastForm, lastScroll] = withStorage(() => JSON.parse(sessionStorage.place ?? "[]")) ?? [];
withStorage(() => sessionStorage.removeItem("place"));
if (location.hash.startsWith("#mark-")) {
  document.getElementById(location.hash.slice(1))?.focus();
} else if (first) {
  const note = form.querySelector(".tip, [role=alert]");
  (form.querySelector("input:checked") ?? first).focus({ preventScroll: true });
  if (first.matches("[type=text], textarea")) first.setSelectionRange(first.value.length, first.value.length);
  document.fonts.ready.then(() => {
    if (lastForm === form.getAttribute("action")) scrollTo(0, lastScroll); // so the buttons stay put
    else if (note || document.querySelector(".mark")) form.scrollIntoView({ block: "center" });
    if (note?.getBoundingClientRect().top > innerHeight - 30) note.scrollIntoView({ block: "nearest" });
  });
}

// A key that is held down, or pressed twice, must not act again on the page that it brought up.
let settled = performance.now() + SETTLING;
for (const type of ["input", "focusin"]) addEventListener(type, () => (settled = 0));
addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isCheck = key === "Enter" && target.matches("textarea, [type=text]") && (event.ctrlKey || event.metaKey);
  const acts = isCheck || (key === "Enter" && target.matches("input, button, a")) || (key === " " && target.matches("button"));
  if (acts && (event.repeat || performance.now() < settled)) event.preventDefault();
  else if (isCheck) target.form.querySelector("[value=check]")?.click();
});

const exam = document.querySelector("[data-seconds]");
if (exam) {
  const deadline = Date.now() + 1000 * exam.dataset.seconds;
  const [clock, answered] = [document.getElementById("clock"), document.getElementById("answered")];
  const ticking = setInterval(tick, 250);

  function tick() {
    const left = Math.max(Math.ceil((deadline - Date.now()) / 1000), 0);
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    clock.classList.toggle("fault", left <= 60);
    answered.textContent = `${[...boxes.values()].filter((box) => answerOf(valuesOf(box))).length} of ${boxes.size} answered`;
    if (!left) {
      clearInterval(ticking);
      if (SEAL) handInByTurns();
      else handIn();
    }
  }

  // Others' last answers must not wait behind a whole class's pages that have nothing more to save.
  async function handInByTurns() {
    exam.inert = true;
    await saveAll();
    const isSaved = (box) => answerOf(valuesOf(box), columnsOf(box)) === box.querySelector("[name^=saved-]").value;
    if ([...boxes.values()].every(isSaved)) {
      answered.textContent = "Time is up, and your answers are saved.";
      await new Promise((resume) => setTimeout(resume, SPREAD * Math.random()));
    }
    exam.inert = false;
    handIn();
  }

  async function handIn() {
    if (await act(exam)) return;
    if (!isBusy) answered.textContent = SEAL ? "Trying to reach the server." : "Start mlexam serve again to hand in.";
    setTimeout(handIn, RETRY);
  }

  tick();
}
