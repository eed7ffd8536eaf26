// The look of the exam paper and its solutions.

#import "maths.typ": *

#let grey = luma(70)
#let indent = 2em
#let letter-width = 1.25em // of an option's "A."
#let margin = (x: 20mm, top: 20mm, bottom: 22mm)
#let scanned-foot = 33mm // holds the QR code that writers/stamps.py adds

#let tall = 12cm // anything shorter is kept on one page

#let aside(body) = text(size: 9pt, fill: grey, body)

#let exam-code = state("exam-code")

// A footer is not worth setting in a pass of layout before the document `has-its-pages`.
#let sheet(title: "", code: "", paper: "a4", is-scanned: false, has-its-pages: () => true, body) = {
  set document(title: title, date: none)
  set text(font: ("New Computer Modern", "Libertinus Serif"), size: 10.5pt, lang: "en", region: "gb")
  set par(leading: 0.62em, spacing: 0.9em)
  set page(
    paper: if paper == "letter" { "us-letter" } else { paper },
    margin: margin + if is-scanned { (bottom: scanned-foot) },
    footer-descent: if is-scanned { scanned-foot - 16mm } else { 40% },
    // With the code itself in a style, no sheet could reuse the layout of the one before.
    footer: context if has-its-pages() { aside[
      #if is-scanned { h(21mm) }Exam code #exam-code.final() #h(1fr) Page #counter(page).display("1 of 1", both: true)
    ] },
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
#let hanging(mark, width, body) = pad(left: width)[#h(-width)#box(width: width, mark)#body]

#let prompt(letter, points, body) = {
  hanging(strong[(#letter)], indent)[#aside[[#points]]#h(0.5em)#body]
}

#let indented(body) = pad(left: indent, body)

#let passage = block.with(width: 100%)

// A table and a plot share a row where there is room for both. Only a tall one splits over pages.
// An item takes the width that there is, and gives its content. Asked if it `is-known`, it gives
// its width too, unless that has to be measured.
#let centred(sticky: false, ..items) = passage(sticky: sticky, spacing: 1.1em, layout(size => {
  let makers = items.pos()
  let gap = 3em.to-absolute()
  let fit-a-row(sizes) = sizes.map(each => each.width + gap).sum() - gap <= size.width
  let (items, widths) = array.zip(..makers.map(item => item(size.width, is-known: true)))
  let sizes = if none not in widths { widths.map(width => (width: width.to-absolute(), height: 0pt)) }
  if sizes == none or not fit-a-row(sizes) {
    items = makers.map(item => item(size.width).first())
    sizes = items.map(measure)
  }
  set align(center)
  if items.len() == 2 and fit-a-row(sizes) {
    let is-tall = sizes.at(0).height > tall
    block(breakable: is-tall, grid(columns: 2, column-gutter: gap, align: horizon, ..items))
  } else {
    for (item, (width, height)) in items.zip(sizes) {
      block(breakable: height > tall, if width > size.width { shrink(item, size.width) } else { item })
    }
  }
}))

// `prose` says of each column whether it holds sentences, which wrap if the table is too wide.
// `widths` are enough for the columns, or are none. With them each cell is set once, and not thrice.
#let data-table(widths, header, rows, stub, prose, is-tall) = (width, is-known: false) => {
  // A function would be called for every cell, so there is one only where the rows differ.
  let inset(is-tall) = (x: 0.7em, y: if is-tall { 0.68em } else { 0.42em })
  let with-columns(columns, heights: ()) = table(
    columns: columns,
    rows: heights,
    align: prose.enumerate().map(((x, wraps)) => {
      horizon + if wraps or (stub and x == 0) { left } else { center }
    }),
    inset: if true in is-tall { (_, y) => inset(is-tall.at(y, default: false)) } else { inset(false) },
    stroke: range(prose.len()).map(x => if stub and x == 1 { (left: 0.4pt) }),
    table.hline(stroke: 0.8pt),
    ..if header != () { (table.header(..header), table.hline(stroke: 0.4pt)) },
    ..rows.flatten(),
    table.hline(stroke: 0.8pt),
  )
  if is-known {
    if widths == none { return (none, none) }
    let heights = for is-tall in is-tall { (if is-tall { auto } else { 1.523em },) }
    return (with-columns(widths, heights: heights), widths.sum())
  }
  let natural = with-columns(prose.len())
  if true not in prose or measure(natural).width <= width { return (natural, none) }
  let share = calc.max(width * 0.75 / prose.filter(wraps => wraps).len(), 4cm)
  (with-columns(prose.map(wraps => if wraps { share } else { auto })), none)
}

// `most` is a width that it does not exceed, or none if it may be tall.
#let drawing(most, alt, columns, panels, legend) = (_, is-known: false) => {
  let picture(svg) = image(bytes(svg), format: "svg")
  let body = stack(
    spacing: 0.3em,
    grid(columns: columns, gutter: 0.5em, align: top, ..panels.map(picture)),
    ..if legend != none { (picture(legend),) },
  )
  (figure(alt: alt, body), most)
}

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
    for (mark, body) in items { block(spacing: 0.75em, hanging(mark, width + 0.5em, body)) }
  }
})
