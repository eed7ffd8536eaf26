// A formula sheet in two columns, on its own or after an exam.

#import "answers.typ": *

#let formula-group(title) = block(
  width: 100%,
  sticky: true,
  above: 1.2em,
  below: 0.7em,
  fill: luma(232),
  inset: 0.45em,
  { show heading: set text(size: 10pt); heading(level: 2, title) },
)

#let named-formula(name, body) = block(
  width: 100%,
  breakable: false,
  spacing: 0.5em,
  inset: (bottom: 0.55em),
  stroke: (bottom: 0.3pt + luma(190)),
)[
  #strong(name + ".")#h(0.5em)#body
]

#let formula-columns(body) = columns(2, gutter: 7mm, {
  set text(size: 9.5pt)
  set par(leading: 0.5em)
  // A tall formula then parts the lines around it, and does not run into them.
  show math.equation.where(block: false): set text(top-edge: "bounds", bottom-edge: "bounds")
  body
})

// The link tells the writer on which page the questions have ended.
#let appended-formulas(body) = {
  pagebreak()
  block(below: 1em)[
    #box(heading[Formula sheet])#box(empty-spot("formulas", 0, box(width: 1pt, height: 1pt)))
    #h(1fr) #aside[Nothing that is written here is marked.]
  ]
  formula-columns(body)
}

#let formula-pages(name, body) = {
  set document(title: "Formula sheet: " + name, date: none)
  set text(font: ("New Computer Modern", "Libertinus Serif"), size: 10.5pt, lang: "en", region: "gb")
  set page(
    paper: "a4",
    margin: (x: 14mm, top: 14mm, bottom: 18mm),
    footer: context aside[#name #h(1fr) Page #counter(page).display("1 of 1", both: true)],
  )
  show heading: set block(above: 0pt, below: 0pt)
  block(below: 1em)[#box(heading[Formula sheet]) #h(1fr) #name]
  formula-columns(body)
}
