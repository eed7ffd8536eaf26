// A script as it is handed back: the student's own writing, with its marks.

#import "solutions.typ": *

#let tones = (
  correct: rgb("#17663a"),
  carried: rgb("#1c5aa6"),
  partial: rgb("#855400"),
  wrong: rgb("#b02a21"),
  unreadable: rgb("#855400"),
)

#let total(score, share) = align(center, block(above: 1.2em, below: 1.2em)[
  #text(size: 20pt, strong(score))#h(0.8em)#share
])

// Each is a part's name, its tone and its score.
#let overview(parts) = grid(
  columns: (1fr,) * 6,
  gutter: 3pt,
  inset: 0.45em,
  fill: (x, y) => if 6 * y + x < parts.len() {
    tones.at(parts.at(6 * y + x).at(1), default: grey).lighten(90%)
  },
  ..parts.map(((id, _, score)) => text(size: 9pt)[#strong(id)#h(1fr)#score]),
)

// At its size on the paper, or smaller if there is no room for that.
#let crop(svg, alt, width, height) = block(spacing: 0.6em, layout(size => {
  let share = calc.min(1, size.width / (width * 1pt), 21cm / (height * 1pt))
  box(stroke: 0.4pt + luma(190), image(bytes(svg), format: "svg", alt: alt, width: share * width * 1pt))
}))

// Each is a name and a value. They share a line if they can.
#let facts(..pairs) = {
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  par(pairs.pos().map(((name, value)) => [#aside(name)#h(0.6em)#value]).join(h(2.5em, weak: true)))
}

// Only a tall one splits over pages.
#let marked(tone, words, score, body) = indented(layout(size => {
  let colour = tones.at(tone, default: grey)
  let card = block.with(width: size.width, fill: colour.lighten(93%), inset: 0.7em, radius: 3pt, {
    block(sticky: true, text(fill: colour)[#strong(words)#h(1fr)#score])
    set text(size: 10pt)
    body
  })
  card(breakable: measure(card()).height > tall)
}))
