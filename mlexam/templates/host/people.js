// A download leaves the page as it was, so what it says of the links is fetched again.
document.querySelector("#links")?.addEventListener("submit", async ({ submitter }) => {
  if (submitter?.value !== "download") return;
  for (const seconds of [1, 2, 4, 8]) {
    await new Promise((done) => setTimeout(done, 1000 * seconds));
    const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    const [before, after] = [document, fresh].map((page) => [...page.querySelectorAll("[data-links]")]);
    if (before.length !== after.length) return;
    if (before.some((one, index) => one.textContent !== after[index].textContent)) {
      return before.forEach((one, index) => one.replaceWith(after[index]));
    }
  }
});
