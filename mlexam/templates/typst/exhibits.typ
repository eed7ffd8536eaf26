// Tables and drawings, and how they share the width of a page.
//
// What `layout` calls here is a named function, because Typst reads through an unnamed one each time
// that it is made. A stack is used where one will do, because a grid sets each cell up to three times.

#import "maths.typ": shrink

#let tall = 12cm // anything shorter is kept on one page

#let centred-as-measured(items, width, gap) = {
  let sizes = items.map(measure)
  if items.len() == 2 and sizes.at(0).width + gap + sizes.at(1).width <= width {
    let is-tall = sizes.at(0).height > tall
    return block(breakable: is-tall, grid(columns: 2, column-gutter: gap, align: horizon, ..items))
  }
  for (item, size) in items.zip(sizes) {
    block(breakable: size.height > tall, if size.width > width { shrink(item, width) } else { item })
  }
}

#let centred-in(makers, size) = {
  let gap = 3em.to-absolute()
  let (items, widths) = array.zip(..for item in makers { (item(size.width, is-known: true),) })
  set align(center)
  if none in widths or calc.max(..widths.map(length.to-absolute)) > size.width {
    centred-as-measured(makers.map(item => item(size.width).first()), size.width, gap)
  } else if items.len() == 2 and widths.sum().to-absolute() + gap <= size.width {
    block(breakable: false, stack(dir: ltr, spacing: gap, ..items.map(align.with(horizon))))
  } else {
    items.map(block.with(breakable: false)).join()
  }
}

// A table and a plot share a row where there is room for both. Only a tall one splits over pages.
// An item takes the width that there is, and gives its content. Asked if it `is-known`, it gives
// its width too, unless that has to be measured.
#let centred(sticky: false, ..items) = {
  block(width: 100%, sticky: sticky, spacing: 1.1em, layout(centred-in.with(items.pos())))
}

#let cell-inset(is-tall) = (x: 0.7em, y: if is-tall { 0.68em } else { 0.42em })

// A table with these rules and insets, which still wants its columns and cells.
#let ruled-table(stub, prose, is-tall) = table.with(
  align: for (x, wraps) in prose.enumerate() {
    (horizon + if wraps or (stub and x == 0) { left } else { center },)
  },
  // A function would be called for every cell, so there is one only where the rows differ.
  inset: if true in is-tall { (_, y) => cell-inset(is-tall.at(y, default: false)) } else { cell-inset(false) },
  stroke: for x in range(prose.len()) { (if stub and x == 1 { (left: 0.4pt) },) },
)

// `prose` says of each column whether it holds sentences, which wrap if the table is too wide.
// `widths` are enough for the columns, or are none. With them each cell is set once, and not thrice.
#let table-in(widths, header, rows, stub, prose, is-tall, width, is-known: false) = {
  let filled = ruled-table(stub, prose, is-tall).with(
    table.hline(stroke: 0.8pt),
    ..if header != () { (table.header(..header), table.hline(stroke: 0.4pt)) },
    ..rows.flatten(),
    table.hline(stroke: 0.8pt),
  )
  if is-known {
    if widths == none { return (none, none) }
    let heights = for is-tall in is-tall { (if is-tall { auto } else { 1.523em },) }
    return (filled(columns: widths, rows: heights), widths.sum())
  }
  let natural = filled(columns: prose.len())
  if true not in prose or measure(natural).width <= width { return (natural, none) }
  let share = calc.max(width * 0.75 / prose.filter(wraps => wraps).len(), 4cm)
  (filled(columns: prose.map(wraps => if wraps { share } else { auto })), none)
}

#let data-table(..given) = table-in.with(..given)

// `most` is a width that it does not exceed, or none if it may be tall.
#let drawing-in(most, alt, columns, panels, legend, _, is-known: false) = {
  let pictures = for svg in panels { (image(bytes(svg), format: "svg"),) }
  let body = stack(
    spacing: 0.3em,
    if panels.len() == 1 { pictures.first() } else { grid(columns: columns, gutter: 0.5em, align: top, ..pictures) },
    ..if legend != none { (image(bytes(legend), format: "svg"),) },
  )
  (figure(alt: alt, body), most)
}

#let drawing(..given) = drawing-in.with(..given)
