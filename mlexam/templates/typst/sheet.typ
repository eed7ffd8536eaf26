// The look of the exam paper and its solutions.

#import "exhibits.typ": centred, data-table, drawing, tall
#import "maths.typ"
#import maths: *

#let grey = luma(70)
#let indent = 2em
#let letter-width = 1.25em // of an option's "A."
#let margin = (x: 20mm, top: 20mm, bottom: 22mm)
#let scanned-foot = 33mm // holds the QR code that writers/stamps.py adds
#let scanned-footer = (x: 21mm, y: 16mm) // from the margin, and from the bottom of the page

#let aside(body) = text(size: 9pt, fill: grey, body)

// For a label. `strong` would add a tag to the PDF, as if it were stressed.
#let bolded = text.with(weight: "bold")

// Typst remembers what a function gave, so a formula that comes again is not parsed again.
#let formula(code) = eval(code, scope: dictionary(maths))

#let exam-code = state("exam-code")

#let code-line(code) = aside[Exam code #code]
#let page-line(number, count) = aside[Page #number of #count]

// A scanned sheet's footer, set from within its page.
#let placed-footer(code, number, count) = pdf.artifact(kind: "footer", {
  let down = page.height - margin.top - scanned-footer.y
  place(top + left, dx: scanned-footer.x, dy: down, code-line(code))
  place(top + right, dy: down, page-line(number, count))
})

#let sheet(title: "", code: "", paper: "a4", is-scanned: false, needs-footers: () => true, body) = {
  set document(title: title, date: none)
  set text(font: ("New Computer Modern", "Libertinus Serif"), size: 10.5pt, lang: "en", region: "gb")
  set par(leading: 0.62em, spacing: 0.9em)
  set page(
    paper: if paper == "letter" { "us-letter" } else { paper },
    margin: margin + if is-scanned { (bottom: scanned-foot) },
    footer-descent: if is-scanned { scanned-foot - scanned-footer.y } else { 40% },
    // With the code itself in a style, no sheet could reuse the layout of the one before.
    footer: context if needs-footers() {
      if is-scanned { h(scanned-footer.x) }
      code-line(exam-code.final())
      h(1fr)
      page-line(counter(page).get().first(), counter(page).final().first())
    },
  )
  show heading: set text(size: 12pt)
  show heading: set block(above: 0pt, below: 0pt)
  exam-code.update(code)
  body
}

#let masthead(name, ..facts) = block(width: 100%, sticky: true, below: 1.2em, align(center, {
  show title: set text(size: 18pt)
  title(name)
  v(0.2em)
  facts.pos().join(h(0.7em) + sym.dot.c + h(0.7em))
}))

#let name-line(name: "", id: none) = block(above: 2.2em, below: 1.3em, {
  let filled(body) = grid.cell(stroke: (bottom: 0.5pt), strong(body))
  grid(
    columns: (auto, 3fr, auto, if id == none { 1fr } else { 2fr }),
    column-gutter: 0.6em,
    align: bottom,
    inset: (bottom: 0.25em),
    [Name], filled(name), h(1em) + if id == none [Date] else [ID], filled([#id]),
  )
})

#let notice(body) = if body != none { block(width: 100%, stroke: 0.5pt, inset: 0.8em, {
  set text(size: 9.5pt)
  set par(spacing: 0.8em, leading: 0.55em)
  body
}) }

#let section-heading(title, points) = block(
  sticky: true,
  breakable: false,
  below: 1em,
  fill: luma(238),
  stroke: (y: 0.9pt),
  inset: 0.7em,
  grid(
    columns: (1fr, auto),
    column-gutter: 1em,
    align: horizon,
    { show heading: set text(size: 13.5pt); heading(title) }, strong(points),
  ),
)

#let problem-heading(number, title, points, outlined: true) = block(
  sticky: true,
  breakable: false,
  below: 0.9em,
  stroke: (bottom: 0.5pt),
  inset: (bottom: 0.5em),
  grid(
    columns: (1fr, auto),
    column-gutter: 1em,
    align: bottom,
    heading(outlined: outlined, if title == "" [Question #number] else [#number.#h(0.6em)#title]),
    points,
  ),
)

// An explicit `par` with a hanging indent would drop any displayed formula in the body.
#let hanging(mark, width, body, spacing: auto) = {
  block(width: 100%, inset: (left: width), spacing: spacing)[#h(-width)#box(width: width, mark)#body]
}

#let prompt(letter, points, body) = {
  hanging(bolded[(#letter)], indent)[#aside[[#points]]#h(0.5em)#body]
}

#let indented(body) = pad(left: indent, body)

#let passage = block.with(width: 100%)

// Each is a mark and a drawing. Any options in words come `after` them.
#let picture-options(columns, items, after) = {
  let cell((mark, item)) = layout(size => stack(
    spacing: 0.7em,
    mark,
    align(center, shrink(item(size.width).first(), size.width)),
  ))
  grid(columns: (1fr,) * columns, column-gutter: 1.5em, row-gutter: 1.4em, ..items.map(cell))
  for (mark, body) in after { block[#mark#h(0.5em)#body] }
}

// Formulas share a line if they can, and otherwise go in as many columns as fit.
#let value-options(items) = pad(y: 0.3em, layout(size => {
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  let cells = items.map(((mark, body)) => grid(columns: 2, gutter: 0.5em, align: horizon, mark, body))
  let widths = cells.map(cell => measure(cell).width + 1.5em.to-absolute())
  if widths.sum() <= size.width {
    return grid(columns: widths.map(width => width / 1pt * 1fr), align: horizon, ..cells)
  }
  let rows = calc.ceil(cells.len() / calc.max(1, calc.floor(size.width / calc.max(..widths))))
  grid(columns: (1fr,) * calc.ceil(cells.len() / rows), row-gutter: 1em, align: horizon, ..cells)
}))

// Short options share a line, and long ones have a line each. `width` is that of a mark, and `most`
// is enough for all their words. Both are in em, as is the line of an indented part on A4.
#let options(width, most, items) = block({
  if most + items.len() * (width + 2.5em) - 2em <= 43.8em {
    items.map(((mark, body)) => [#mark#h(0.5em)#body]).join(h(2em))
  } else {
    for (mark, body) in items { hanging(mark, width + 0.5em, body, spacing: 0.75em) }
  }
})
