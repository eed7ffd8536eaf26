// Formulas that keep within the margins, and the constructs that Typst's maths lacks.

#let shrink(body, width) = {
  let natural = measure(body).width
  if natural <= width { return body }
  scale(width / natural * 100%, reflow: true, box(width: natural, body))
}

#let fit(body) = layout(size => shrink(body, size.width))

// In these, `most` is a width that the whole is known not to exceed, which may save measuring it.

// A line of text may break between the terms. One that no line could hold shrinks.
#let inline-formula(most, ..terms) = context {
  let widest = 13cm
  if most.to-absolute() <= widest { return terms.pos().join(sym.zws) }
  let fitted(term) = if measure(term).width > widest { box(shrink(term, widest)) } else { term }
  terms.pos().map(fitted).join(sym.zws)
}

// Each step is an array of terms. A formula that is too wide breaks between steps where it can,
// and between terms where a step is itself too wide. A term that is still too wide shrinks.
#let displayed-in(most, steps, size) = {
  let equation(terms, ..more) = math.equation(block: true, ..more, terms.map(t => t.body).join())
  // Typst measures again in its next pass whatever equals something on the page, so this differs.
  let fits(terms, width) = measure(equation(terms, alt: "")).width <= width
  let whole = steps.flatten()
  if most.to-absolute() <= size.width or fits(whole, size.width) { return equation(whole) }

  let indent = 2em.to-absolute()
  let width = size.width - indent
  let lines = ((),)
  for step in steps {
    let is-whole = fits(step, width)
    if not is-whole { lines.push(()) }
    for piece in if is-whole { (step,) } else { step.chunks(1) } {
      if not fits(lines.last() + piece, width) { lines.push(()) }
      lines.last() += piece
    }
    if not is-whole { lines.push(()) }
  }
  lines = lines.filter(terms => terms != ())
  show math.equation: set align(left)
  align(center, block(align(left, stack(
    spacing: 0.8em,
    ..lines.enumerate().map(((index, terms)) => {
      let line = if fits(terms, width) { equation(terms) } else { shrink(equation(terms), width) }
      pad(left: if index > 0 { indent } else { 0pt }, line)
    }),
  ))))
}

#let display-formula(most, ..steps) = {
  block(width: 100%, spacing: 0.9em, layout(displayed-in.with(most, steps.pos())))
}

// Exponents, subscripts and the halves of a fraction in a line. The font's script size is 70%, so
// these are 7.7 pt and 7 pt, whatever the size of the text around them.
#let small(body) = math.script(cramped: false, text(size: 11pt, body))
#let smallest(body) = math.script(cramped: false, text(size: 10pt, body))

// A number as it would look between dollars.
#let number(digits) = text(font: "New Computer Modern Math", weight: 450, digits)

#let numbers(list) = number("(" + list.split(" ").join(h(0.1667em)) + ")")

#let stacked(top, bottom) = math.vec(delim: none, top, bottom)

#let boxed(body) = {
  h(0.3em)
  box(stroke: 0.5pt, outset: 0.25em, {
    set text(top-edge: "bounds", bottom-edge: "bounds")
    set par(leading: 0pt)
    math.equation(math.display(body))
  })
  h(0.3em)
}
