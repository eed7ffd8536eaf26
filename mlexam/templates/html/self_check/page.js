// The page: one form for each part, what is kept over a reload, and the tally.

const sheet = JSON.parse(document.getElementById("sheet").textContent);
const HEADINGS = {
  ...sheet.verdicts,
  declined: ["?", "This page cannot judge that"],
  written: ["…", "For you to mark"],
};
const formatPoints = (points) => String(Number(points.toFixed(2)));

// Only changes are written, or a screen reader would repeat them.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

class Part {
  constructor(form) {
    const { id } = form.dataset;
    this.find = (selector) => form.querySelector(selector);
    this.controls = [...form.querySelectorAll("[name]")];
    this.target = sheet.targets[id];
    Object.assign(this, sheet.stakes[id]);
    this.segment = document.getElementById(`segment-${id}`);
    // An item for each part, so that two open tabs do not undo each other's work.
    this.storageKey = `mlexam:self-check:${sheet.code}:${id}`;
    this.restore();
    addEventListener("storage", (event) => event.key === this.storageKey && this.catchUp());
    // A tab that was asleep or left for another page has missed the storage events.
    for (const type of ["focus", "pageshow"]) addEventListener(type, () => this.catchUp());
    form.addEventListener("input", () => this.update(false));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.update(true);
    });
  }

  get text() {
    const given = this.controls.filter((one) => one.checked || this.field === "value");
    const values = given.map((one) => one.value);
    return values.every(Boolean) ? values.join(", ") : "";
  }

  get field() {
    return ["radio", "checkbox"].includes(this.controls[0]?.type) ? "checked" : "value";
  }

  restore() {
    let saved = { values: [], isChecked: false };
    try {
      this.stored = localStorage.getItem(this.storageKey);
      saved = JSON.parse(this.stored) ?? saved;
      saved.values.forEach((value, i) => (this.controls[i][this.field] = value));
    } catch {
      // A browser may refuse storage. Saving says so.
    }
    this.show(saved.isChecked);
  }

  // Takes in what another tab has stored since this one last read or wrote.
  catchUp() {
    try {
      if (localStorage.getItem(this.storageKey) === this.stored) return;
    } catch {
      return;
    }
    this.restore();
    showTally();
  }

  update(isChecked) {
    const values = this.controls.map((one) => one[this.field]);
    try {
      localStorage.setItem(this.storageKey, JSON.stringify({ values, isChecked }));
      this.stored = localStorage.getItem(this.storageKey);
    } catch {
      document.getElementById("unsaved").hidden = false;
    }
    this.show(isChecked);
    showTally();
    if (isChecked) this.find(".feedback").scrollIntoView({ block: "nearest" });
  }

  clear() {
    this.controls[0]?.form.reset();
    for (const details of this.find(".help").children) details.open = false;
    this.update(false);
  }

  judge() {
    if (this.isWritten) return { verdict: "written", share: 0 };
    return judge(this.text === this.dontKnow ? "" : this.text, this.target);
  }

  show(isChecked) {
    const judged = isChecked ? this.judge() : { verdict: "", share: 0 };
    const share = sheet.partial || judged.verdict === "correct" ? judged.share : 0;
    this.verdict = judged.verdict === "wrong" && share ? "partial" : judged.verdict;
    this.score = (this.verdict === "wrong" ? -this.penalty : share) * this.points;
    this.segment.className = this.verdict;
    this.showReading();
    this.find(".feedback").replaceChildren(...(isChecked ? [this.mark(judged)] : []));
    if (["declined", "written"].includes(this.verdict)) this.find(".worked").open = true;
  }

  // Shown while typing, so that a typing error need not give the solution away.
  showReading() {
    const preview = this.find(".preview");
    if (!preview) return;
    const reading = unlessDeclined(() => read(this.text, this.target));
    const words = reading ? "Read as " : "This page cannot read that yet.";
    setText(preview.firstElementChild, this.text.trim() && words);
    setText(preview.lastElementChild, (this.text.trim() && reading?.text) || "");
  }

  mark({ message, slip }) {
    const mark = document.getElementById("mark").content.firstElementChild.cloneNode(true);
    const [sign, heading, score, note] = mark.querySelectorAll("[data-slot]");
    mark.classList.add(this.verdict);
    [sign.textContent, heading.textContent] = HEADINGS[this.verdict];
    if (this.verdict === "declined") {
      note.textContent = "It may be right or wrong. Compare it with the solution below.";
    } else if (this.verdict === "written") {
      note.textContent = "Compare your answer with the model answer and the rubric below.";
    } else if (this.verdict === "blank") {
      note.textContent = this.find("select") ? "Choose every entry, then check." : "";
    } else {
      score.textContent = `${formatPoints(this.score)} / ${formatPoints(this.points)}`;
      note.append(this.find(`[data-slip="${slip}"]`)?.content.cloneNode(true) ?? message);
    }
    note.hidden = !note.textContent;
    return mark;
  }
}

function showTally() {
  const count = (verdict) => parts.filter((part) => part.verdict === verdict).length;
  const sum = (field) => parts.reduce((sum, part) => sum + part[field], 0);
  const total = (field) => formatPoints(Math.max(sum(field), 0));
  const written = parts.filter((part) => part.isWritten).length;
  const facts = [
    `${count("correct")} of ${parts.length - written} correct`,
    `${total("score")} / ${total("points")} points`,
  ];
  if (count("declined")) facts.push(`${count("declined")} not judged`);
  if (written) facts.push(`${written} written, not scored`);
  const unbroken = facts.map((fact) => fact.replaceAll(" ", "\u00a0"));
  setText(document.getElementById("tally"), unbroken.join("\u00a0· "));
}

const parts = [...document.querySelectorAll("form")].map((form) => new Part(form));
showTally();

document.getElementById("restart").addEventListener("click", () => {
  if (!confirm("Clear every answer on this page?")) return;
  parts.forEach((part) => part.clear());
  scrollTo(0, 0);
});
