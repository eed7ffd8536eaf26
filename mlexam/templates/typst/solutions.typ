// A part's worked solution.

#import "sheet.typ": *

// A question stays whole, unless it is very long, and on the page where its solution starts.
#let question(above: 1.4em, body) = block(above: above, sticky: true, layout(size => block(
  width: 100%,
  breakable: measure(body, width: size.width).height > 0.6 * size.height,
  body,
)))

#let solution(working, answer, slips) = indented(block(
  width: 100%,
  stroke: (left: 1.5pt + luma(200)),
  inset: (left: 1em, y: 0.25em),
  {
    working
    block(breakable: false, stroke: 0.7pt, inset: 0.6em)[*Answer:*#h(0.6em)#answer]
    if slips != () {
      set text(size: 9pt, fill: luma(60))
      block(sticky: true, below: 0.65em, emph(if slips.len() == 1 [Common slip] else [Common slips]))
      list(..slips)
    }
  },
))
