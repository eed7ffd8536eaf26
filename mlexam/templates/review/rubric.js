// Shows what the ticks come to. A line has a tick or a number, and a total goes with neither.
{
  const form = document.querySelector("#marks");
  const { total } = form.elements;
  const lines = [...form.querySelectorAll("[name=ticked]")].map((tick) => [tick, form.elements[`mark ${tick.value}`]]);
  const number = (field) => Number(field.value.replace(",", "."));
  const rounded = (value) => Math.round(100 * value) / 100;

  const show = () => {
    const sum = lines.reduce((sum, [tick, some]) => sum + (tick.checked ? +tick.dataset.points : number(some)), 0);
    const score = Math.min(sum || number(total), form.dataset.most);
    form.querySelector("output").value = `${Number.isNaN(score) ? "?" : rounded(score)} / ${rounded(form.dataset.most)}`;
  };

  form.addEventListener("input", ({ target }) => {
    for (const [tick, some] of lines) {
      if (target === tick || target === total) some.value = "";
      if (target === some || target === total) tick.checked = false;
      if (target === tick || target === some) total.value = "";
    }
    show();
  });
  show();
}
