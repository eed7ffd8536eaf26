// A part's worked solution.

#import "sheet.typ": *

#let boxed-answer(answer) = block(stroke: 0.7pt, inset: 0.6em, {
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  set par(leading: 0.4em)
  [*Answer:*#h(0.6em)#answer]
})

// `highlight` would shade only the text's line, and leave a fraction or a matrix sticking out.
#let slip-value(value) = box(fill: luma(235), inset: (x: 2pt), outset: (y: 2pt), {
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  value
})

#let common-slips(slips) = {
  set text(size: 9.5pt, fill: luma(50))
  block(below: 0.65em, emph(if slips.len() == 1 [Common slip] else [Common slips]))
  list(spacing: 0.8em, ..slips.map(((value, advice)) => [#slip-value(value)#h(0.7em)#advice]))
}

#let rubric(lines) = {
  set text(size: 9.5pt)
  block(sticky: true, below: 0.5em, strong[Rubric])
  table(
    columns: (1fr, auto),
    align: (left, right),
    inset: (x, _) => (y: 0.5em, left: x * 1.5em, right: 0pt),
    stroke: (x: none, y: 0.4pt + luma(170)),
    ..lines.flatten().map(table.cell.with(breakable: false)),
  )
}

#let keyed(answer, slips) = block(
  breakable: false,
  boxed-answer(answer) + if slips != () { common-slips(slips) },
)

#let solution(body) = indented(block(
  width: 100%,
  stroke: (left: 1.5pt + luma(200)),
  inset: (left: 1em, y: 0.25em),
  body,
))
