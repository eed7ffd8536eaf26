// Answer boxes, and the sharing out of each page's spare room among the parts on it.

#import "sheet.typ": *

#let cell-width = 21mm
#let cell-height = 10mm

#let answer-box(width: 45mm, height: cell-height) = box(width: width, height: height, stroke: 0.7pt)

#let tick(many: false) = box(
  width: 0.95em,
  height: 0.95em,
  baseline: 0.15em,
  stroke: 0.6pt,
  radius: if many { 0pt } else { 50% },
)

#let answer-grid(rows, columns) = fit(grid(
  columns: (if columns > 4 { 16mm } else { cell-width },) * columns,
  rows: (if rows > 3 { 8mm } else { cell-height },) * rows,
  stroke: (x, y) => (
    left: if x == 0 { 0.7pt } else { 0.4pt + grey },
    top: if y == 0 { 0.7pt } else { 0.4pt + grey },
    ..if x == columns - 1 { (right: 0.7pt) },
    ..if y == rows - 1 { (bottom: 0.7pt) },
  ),
))

// A row of cells, each under its caption, that wraps if it must.
#let answer-cells(captions, narrow: false) = context {
  let least = if narrow { 13mm } else if captions.len() > 7 { 16mm } else { cell-width }
  let width = calc.max(least, ..captions.map(caption => measure(caption).width + 3mm))
  for caption in captions {
    box(grid(
      align: center + bottom,
      row-gutter: 0.45em,
      ..if caption != [] { (text(size: 9.5pt, caption),) },
      answer-box(width: width),
    ))
  }
}

#let answer-rows(captions, narrow: false) = grid(
  columns: (1fr, auto),
  column-gutter: 1em,
  row-gutter: 0.35em,
  align: (if narrow { left } else { right } + horizon, horizon),
  ..captions
    .map(caption => (caption, answer-box(width: if narrow { 16mm } else { 30mm }, height: 7.5mm)))
    .flatten(),
)

#let with-form(words, answer) = align(right, {
  block(below: 0.45em, answer)
  block(above: 0.45em, aside(words))
})

#let room-per-minute = 13mm
#let problem-gap = 8mm
#let part-gap = 5mm

// A piece is what is never split: a question, room to work, and then its answer box.
#let piece(question, answer: none, minutes: 0, gap: part-gap) = (
  question: question,
  answer: answer,
  room: minutes * room-per-minute,
  gap: gap,
)

// Each half is laid out once, however the room between them changes.
#let set-piece(piece, room, breakable: false) = {
  let half(body, ..spacing) = block(width: 100%, breakable: breakable, ..spacing, body)
  block(width: 100%, spacing: 0pt, breakable: breakable, {
    edge
    half(piece.question, spacing: 0pt)
    if piece.answer != none { half(indented(piece.answer), above: 0.8em + room, below: 0pt) }
    edge
  })
}

// The height that pieces take if each gets this share of the room it would like.
#let needed(pieces, share) = pieces.map(p => p.gap + p.height + share * p.room).sum(default: 0pt)

#let smallest-scale = 0.8

// A group that is a little too tall is set smaller, so that no part loses sight of its figure.
// One that is much too tall is cut between its parts, the first of which keeps the stem.
#let runs-of(group, width, height) = {
  if group.len() <= 2 or needed(group, 0) <= height { return (group,) }
  let room = height - problem-gap
  if needed(group, 0) * smallest-scale > room {
    return (group.slice(0, 2), ..group.slice(2).chunks(1))
  }
  let factor = calc.max(smallest-scale, room / needed(group, 0.15))
  let wanted = calc.max(1pt, group.map(piece => piece.room).sum())
  let share = (room / factor - needed(group, 0)) / wanted
  let body = block(width: width / factor, for (index, piece) in group.enumerate() {
    if index > 0 { v(piece.gap) }
    set-piece(piece, share * piece.room)
  })
  ((piece(scale(factor * 100%, reflow: true, body), gap: problem-gap) + (height: room),),)
}

// A page gives up more of its room to work sooner than end half empty, add a last page, or
// hold nothing but the instructions.
#let paginate(groups, width, height) = {
  let runs = groups.map(group => runs-of(group, width, height)).join()
  let pages = ((),)
  for (index, run) in runs.enumerate() {
    let is-keen = needed(pages.last(), 0) < 0.4 * height or index == runs.len() - 1
    let share = if index == 1 { 0 } else if is-keen { 0.15 } else { 0.45 }
    if pages.last() != () and needed(pages.last() + run, share) > height { pages.push(()) }
    pages.last() += run
  }
  pages
}

// The height of each piece, from where its edges fell in the first pass. A page cuts short what is
// taller than itself, so a group that fills one is measured.
#let heights-of(groups, width, height) = {
  let edges = query(<edge>).map(edge => edge.location().position().y)
  let heights = edges.chunks(2).map(((top, bottom)) => bottom - top).rev()
  for group in groups {
    let own = for _ in group { (heights.pop(),) }
    let measured(piece) = measure(set-piece(piece, 0pt), width: width).height
    (if own.sum() < height { own } else { group.map(measured) },)
  }
}

// Typst lays a document out again until nothing changes, and reuses what it can. `measure` reuses
// nothing, and would treble the time. So the first pass only sets the pieces one after another,
// and the second finds their heights from it, and keeps them for later passes.
#let paper(..groups) = context {
  let groups = groups.pos()
  if query(<edge>) == () { return for piece in groups.join() { set-piece(piece, 0pt) } }

  let width = page.width - 2 * margin.x
  let height = page.height - margin.top - margin.bottom - 1mm
  let kept = query(<heights>)
  let heights = if kept == () { heights-of(groups, width, height) } else { kept.first().value }
  [#metadata(heights)<heights>]
  let sized((group, heights)) = group.zip(heights).map(((piece, h)) => piece + (height: h))
  // The first piece of a page has no gap above it.
  let pages = paginate(groups.zip(heights).map(sized), width, height + part-gap)
  for (index, pieces) in pages.enumerate() {
    pieces.first().gap = 0pt
    let wanted = pieces.map(piece => piece.room).sum()
    let spare = height - needed(pieces, 0)
    let share = if wanted > 0pt { calc.clamp(spare / wanted, 0, 1.6) } else { 0 }
    // A page break would start a new run of pages, in which nothing is reused.
    if index > 0 { colbreak() }
    for piece in pieces {
      v(piece.gap)
      set-piece(piece, share * piece.room, breakable: spare < 0pt and piece.height > tall)
    }
  }
}
