// A part's worked solution.

#import "sheet.typ": *

// A question stays whole, and on the page where its solution starts, unless it is very long.
#let question(above: 1.5em, body) = context {
  let edges = query(selector(<edge>).after(here()))
  let is-long = edges != () and {
    let (top, bottom) = edges.slice(0, 2).map(edge => edge.location().position())
    top.page != bottom.page or bottom.y - top.y > tall
  }
  block(width: 100%, above: above, sticky: not is-long, breakable: is-long, edge + body + edge)
}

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
  set text(size: 9pt, fill: luma(50))
  block(below: 0.65em, emph(if slips.len() == 1 [Common slip] else [Common slips]))
  list(..slips.map(((value, advice)) => [#slip-value(value)#h(0.7em)#advice]))
}

// The last of the working goes with the answer, which would otherwise start a page alone.
#let solution(working, last, answer, slips) = indented(block(
  width: 100%,
  stroke: (left: 1.5pt + luma(200)),
  inset: (left: 1em, y: 0.25em),
  {
    working
    block(width: 100%, sticky: true, last)
    block(breakable: false, boxed-answer(answer) + if slips != () { common-slips(slips) })
  },
))
