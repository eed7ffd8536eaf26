// A family's preview opens under its row, and each press draws other numbers.
for (const link of document.querySelectorAll("[data-preview]")) {
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    const reply = await fetch(link.href, { headers: { "X-Script": "1" } }).catch(() => null);
    if (!reply?.ok) return location.assign(link.href);
    const row = link.closest("li");
    const sample = row.querySelector(".sample") ?? row.appendChild(document.createElement("section"));
    sample.className = "sample";
    sample.innerHTML = await reply.text();
    link.ariaLabel = link.ariaLabel.replace("Preview", "Other numbers for");
    link.textContent = "Other numbers";
  });
}
