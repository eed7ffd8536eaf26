// The whole page that a crop is from, on a click or on the key `?`.
{
  const whole = document.querySelector("#whole");
  const open = (link) => {
    whole.querySelector("img")?.remove();
    whole.append(Object.assign(new Image(), { src: link.href, alt: "The whole page" }));
    whole.showModal();
    whole.focus();
  };
  addEventListener("click", (event) => {
    const link = event.target.closest("a.crop");
    if (!link) return;
    event.preventDefault();
    open(link);
  });

  const isInView = (link) => link.getBoundingClientRect().bottom > 0;
  const meant = (target) =>
    target.closest("a.crop") ??
    target.form?.querySelector("a.crop") ??
    ["form a.crop", "a.crop"].flatMap((kind) => [...document.querySelectorAll(kind)]).find(isInView);
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key !== "?" || target.matches("textarea") || !(whole.open || meant(target))) return;
    event.preventDefault();
    if (!whole.open) return open(meant(target));
    whole.close();
    whole.blur(); // or it would keep the very next key
  });
}
