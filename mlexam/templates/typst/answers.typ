// The boxes and bubbles that a student fills in, and that a scan is read from.

#import "sheet.typ": *

#let cell-width = 25mm
#let cell-height = 14mm
#let cell-gap = 2mm
#let caption-size = 9.5pt
#let bubble-size = 4.4mm
#let tick-width = 1.35em
#let label-width = 27mm
#let label-gap = 5mm

// A link's rectangle is where its content ends up on the page, however that was scaled.
// The writer reads these links from the PDF, and removes them. `option` is a bubble's index.
#let spot(part, entry, body, option: none) = link(
  "mlexam:" + (part, str(entry), if option == none { "" } else { str(option) }).join("/"),
  body,
)

// One with nothing in it for a screen reader.
#let empty-spot(..which) = pdf.artifact(spot(..which))

#let answer-box(part, entry: 0, width: 48mm, height: cell-height) = empty-spot(
  part,
  entry,
  box(width: width, height: height, stroke: 0.5pt),
)

#let bubble(part, option, entry: 0, size: bubble-size) = empty-spot(
  part,
  entry,
  option: option,
  box(width: size, height: size, stroke: 0.5pt, radius: 50%),
)

// A bubble in a line of text.
#let tick(part, option) = box(baseline: 1mm, inset: (right: 0.6mm), bubble(part, option))

// A frame keeps the working away from the boxes. Round corners would be slow to dash.
#let working(height) = block(
  width: 100%,
  height: height,
  spacing: 0pt,
  inset: 1.8mm,
  stroke: (paint: luma(150), thickness: 0.5pt, dash: "dashed"),
  align(top, text(size: 8pt, fill: luma(110))[Working]),
)

// The words go before boxes of this width, or above them if there is no room. What is left of the
// row is framed for working, which a page hides if it has room for a tall frame above.
#let labelled(words, width, room, boxes, rows: 1, height: cell-height) = {
  let label(between) = aside(bolded[Answer:] + between + words)
  let spare = room - width - label-width - label-gap
  align(right, if spare >= 0pt {
    let cells = (
      align(left + bottom, block(width: spare, if spare > 40mm [#working(height)<beside>])),
      align(right + bottom, block(width: label-width, inset: (left: 3mm, bottom: 2mm), label(linebreak()))),
      align(left, block(width: label-gap + width, inset: (left: label-gap), boxes)),
    )
    // A stack is quicker, but only a grid keeps its columns where it runs over a page.
    if rows <= 3 { stack(dir: ltr, ..cells) } else { grid(columns: (spare, label-width, 1fr), ..cells) }
  } else {
    block(below: 3mm, sticky: true, label[ ])
    shrink(block(width: width, boxes), room)
  })
}

#let span(count, each) = count * (each + cell-gap) - cell-gap

// Cells of one width, standing in rows.
#let tiled(cells, columns, row-gap) = stack(spacing: row-gap, ..for row in cells.chunks(columns) {
  (align(left, stack(dir: ltr, spacing: cell-gap, ..row.map(align.with(bottom)))),)
})

#let one-box(part, words, width: 48mm) = layout(size => {
  labelled(words, width, size.width, answer-box(part, width: width))
})

#let answer-grid(part, words, rows, columns) = layout(size => {
  let cell(entry) = answer-box(part, entry: entry, width: cell-width)
  let cells = tiled(range(rows * columns).map(cell), columns, cell-gap)
  labelled(words, span(columns, cell-width), size.width, cells, rows: rows, height: span(rows, cell-height))
})

// A row of cells, each under its caption. If it must wrap, its lines are of about equal length.
// `widest` is a width that no caption exceeds.
#let answer-cells(part, words, captions, widest) = layout(size => {
  let captions = for caption in captions { (if caption != [] { text(size: caption-size, caption) },) }
  let doubted = if widest.em * caption-size + 1mm > cell-width { captions } else { () }
  let width = calc.max(cell-width, ..doubted.map(caption => measure(caption).width + 1mm))
  let most = calc.max(1, calc.floor((size.width + cell-gap) / (width + cell-gap)))
  let columns = calc.ceil(captions.len() / calc.ceil(captions.len() / most))
  let cell((entry, caption)) = block(width: width, breakable: false, align(center, stack(
    spacing: 2.8mm,
    ..if caption != none { (caption,) },
    answer-box(part, entry: entry, width: width),
  )))
  let cells = tiled(captions.enumerate().map(cell), columns, 3mm)
  labelled(words, span(columns, width), size.width, cells, rows: calc.ceil(captions.len() / columns))
})

#let answer-rows(part, words, captions) = {
  block(below: 3mm, sticky: true, align(right, aside[#bolded[Answer:] #words]))
  grid(
    columns: (1fr, auto),
    column-gutter: label-gap,
    row-gutter: cell-gap,
    align: right + horizon,
    ..for (entry, caption) in captions.enumerate() {
      (caption, answer-box(part, entry: entry, width: 32mm))
    },
  )
}

#let advice(words) = block(below: 3mm, sticky: true, aside(words))

// A row of bubbles for each entry, under a row that names the options.
#let bubble-rows(part, captions, options) = {
  advice[Fill one bubble in each row.]
  grid(
    columns: options.len() + 1,
    column-gutter: (label-gap, 4mm),
    row-gutter: 3mm,
    align: (x, _) => horizon + if x == 0 { left } else { center },
    none,
    ..options.map(option => bolded(box(option))),
    ..for (entry, caption) in captions.enumerate() {
      (if caption == [] [Entry #(entry + 1)] else { caption },)
      range(options.len()).map(option => bubble(part, option, entry: entry))
    },
  )
}

#let bubble-run(part, options) = {
  advice[Fill the bubble of each one that belongs.]
  set par(leading: 3mm)
  let each((index, option)) = box[#tick(part, index)#h(0.4em)#option]
  options.enumerate().map(each).join(h(1.15em, weak: true) + sym.zws)
}

#let ruled(part, entry, lines) = {
  let rule = block(width: 100%, height: 8.5mm, stroke: (bottom: 0.4pt + luma(130)))
  if lines > 0 { block(empty-spot(part, entry, box(width: 100%, stack(..(rule,) * lines)))) }
}

#let sketch(part, entry, axes) = centred((width, is-known: false) => {
  (spot(part, entry, box(axes(width).first())), none)
})

// A column of bubbles for each digit, under a cell to write it in.
#let id-bubbles(digits) = {
  let size = 4mm
  let figure(digit) = text(size: 8pt, str(digit))
  grid(
    columns: (2mm, ..(size,) * digits, 2mm),
    rows: (7mm, size),
    gutter: 1.7mm,
    align: center + horizon,
    none, ..(box(width: size, height: 6.5mm, outset: (x: 0.85mm), stroke: 0.4pt + grey),) * digits, none,
    ..for digit in range(10) {
      let bubbles = range(digits).map(place => bubble("id", digit, entry: place, size: size))
      (figure(digit), ..bubbles, figure(digit))
    },
  )
}

// Where a student says whose an unnamed sheet is. The `rules` share a row with the bubbles.
#let signature(label, digits, rules) = {
  let name = {
    block(below: 2.5mm, [*Name* #aside[(in capitals)] #h(1fr) #aside[Sheet #label]])
    block(above: 0pt, below: 4mm, answer-box("name", width: 100%, height: 12mm))
  }
  if digits == 0 { return name + rules }
  let number = {
    block(below: 2.5mm)[*ID* #aside[Write only its digits, from the left, and fill the bubble for each.]]
    id-bubbles(digits)
  }
  let width = calc.max(45mm, (digits + 1) * 5.7mm)
  if digits > 12 { return name + number + rules }
  grid(columns: (1fr, width), column-gutter: 6mm, name + rules, number)
}
