"use strict";

const form = document.getElementById("answers");
const storageKey = `mlexam:${form.dataset.exam}`;
const controls = [...form.querySelectorAll("[name]")];
const names = [...new Set(controls.map((control) => control.name))];
const isTick = (control) => control.type === "radio" || control.type === "checkbox";

function answer(name) {
  const values = controls
    .filter((control) => control.name === name && (control.checked || !isTick(control)))
    .map((control) => control.value.trim());
  // A menu left empty keeps its place in the list, so that later entries do not shift.
  return values.some(Boolean) ? values.map((value) => value || "?").join(", ") : "";
}

function answerFile() {
  const lines = names.map((name) => `${name}: ${answer(name).replace(/\s*\n\s*/g, "\n    ")}`);
  return ["format: 1", `exam: ${form.dataset.exam}`, ...lines, ""].join("\n");
}

function download() {
  const link = document.createElement("a");
  link.href = `data:text/plain;charset=utf-8,${encodeURIComponent(answerFile())}`;
  link.download = "answers.txt";
  link.click();
}

// A browser may refuse storage, in which case the sheet works but forgets.
function withStorage(action) {
  try {
    action(localStorage);
    return true;
  } catch {
    return false;
  }
}

function save(storage) {
  const state = controls.map((control) => (isTick(control) ? control.checked : control.value));
  storage.setItem(storageKey, JSON.stringify(state));
}

function restore(storage) {
  const state = JSON.parse(storage.getItem(storageKey)) ?? [];
  state.forEach((value, i) => (controls[i][isTick(controls[i]) ? "checked" : "value"] = value));
}

function showProgress(isSaved) {
  const parts = names.filter((name) => name !== "name");
  const done = parts.map(answer).filter((value) => value && !value.includes("?"));
  const count = `${done.length} of ${parts.length} answered`;
  const text = isSaved ? count : `${count}. Not saved: download before you leave.`;
  const status = document.getElementById("progress");
  if (status.textContent !== text) status.textContent = text; // or a screen reader repeats it
}

showProgress(withStorage(restore));
form.addEventListener("input", () => showProgress(withStorage(save)));
form.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("download").addEventListener("click", download);
