// A wide formula is folded if that makes it fit. Any other, and a wide table, scrolls in its own
// box, which says so and which the keyboard can reach.
{
  const BOXES = "p:has(math), dd, .display, .table, li > span, label > span, .stem";

  const SUMS = "mtd, mfrac > mrow"; // a browser breaks no line within these
  const MOST_LINES = 4;
  const tried = new WeakMap(); // each display that was too wide: its width then, and its markup

  const hiddenBy = (box) => box.scrollWidth - box.clientWidth;

  const holding = (tag, children) => {
    const element = document.createElementNS(document.querySelector("math").namespaceURI, tag);
    element.append(...children);
    return element;
  };

  // Each term after the first starts with its sign. One that has no space before it is a negation.
  const termsOf = (sum) => {
    const terms = [];
    let depth = 0;
    for (const child of sum.children) {
      const text = child.textContent;
      const isSign = /^[+−]$/.test(text) && parseFloat(child.getAttribute("lspace")) > 0;
      if (!terms.length || (isSign && !depth)) terms.push([]);
      terms.at(-1).push(child);
      depth += text.split(/[([{⟨⌊⌈]/).length - text.split(/[)\]}⟩⌋⌉]/).length;
    }
    return /[|‖∥∣]/.test(sum.textContent) ? [] : terms; // a bar does not say if it opens or closes
  };

  const fold = (sum, lines) => {
    const terms = termsOf(sum);
    if (terms.length < 2) return;
    const [rows, each] = [[], Math.ceil(terms.length / lines)];
    while (terms.length) rows.push(holding("mtr", [holding("mtd", terms.splice(0, each).flat())]));
    sum.append(holding("mtable", rows));
    sum.lastChild.classList.add("folded");
  };

  const fit = (display) => {
    const markup = tried.get(display)?.markup ?? display.innerHTML;
    for (let lines = 2; ; lines++) {
      display.innerHTML = markup;
      if (hiddenBy(display) <= 1 || lines > MOST_LINES) break;
      const wide = [...display.querySelectorAll("math")].filter((math) => math.scrollWidth > display.clientWidth);
      for (const sum of wide.flatMap((math) => [...math.querySelectorAll(SUMS)])) fold(sum, lines);
      if (hiddenBy(display) <= 1) break;
    }
    tried.set(display, { width: display.clientWidth, markup }); // last, as folding may narrow its box
  };

  const markBoxes = () => {
    const isUnfitted = (box) => (tried.has(box) ? tried.get(box).width !== box.clientWidth : hiddenBy(box) > 1);
    if (document.fonts.status === "loaded") [...document.querySelectorAll(".display")].filter(isUnfitted).forEach(fit);
    // All are measured before any is changed, so that the page is laid out once.
    const measured = [...document.querySelectorAll(BOXES)].map((box) => ({
      box,
      hidden: hiddenBy(box),
      isTall: box.matches(".stem") && box.scrollHeight > box.clientHeight,
    }));
    for (const { box, hidden, isTall } of measured) {
      box.classList.toggle("scrolls", hidden > 1); // one pixel may be rounding
      if (hidden > 0 || isTall) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  };

  // Marking a box makes the page taller, which an observer must not do within its own call.
  new ResizeObserver(() => requestAnimationFrame(markBoxes)).observe(document.body);
  // None of these need change the page's size.
  new MutationObserver(markBoxes).observe(document.body, { childList: true, subtree: true });
  document.fonts.ready.then(markBoxes);
  document.fonts.addEventListener("loadingdone", markBoxes);
  document.addEventListener("toggle", markBoxes, true);
}
