// A wide formula or table scrolls in its own box, which the keyboard must be able to reach.
{
  const BOXES = "p:has(math), dd, .display, .table, li > span, label > span, .stem";
  const scrolls = (box) =>
    box.scrollWidth > box.clientWidth || (box.matches(".stem") && box.scrollHeight > box.clientHeight);

  const setTabStops = () => {
    for (const box of document.querySelectorAll(BOXES)) {
      if (scrolls(box)) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  };

  new ResizeObserver(setTabStops).observe(document.body);
  // Neither of these need change the page's size.
  document.fonts.ready.then(setTabStops);
  document.addEventListener("toggle", setTabStops, true);
}
