// A box prints only what fits in it, so on paper a copy that can grow takes its place.
addEventListener("beforeprint", () => {
  for (const copy of document.querySelectorAll(".printed")) copy.remove();
  for (const box of document.querySelectorAll("input[type=text], textarea, select")) {
    const copy = document.createElement("span");
    Object.assign(copy, { className: `printed ${box.className}`, textContent: box.value, dir: "auto" });
    copy.style.setProperty("--rows", box.rows ?? 1);
    box.after(copy);
  }
});
