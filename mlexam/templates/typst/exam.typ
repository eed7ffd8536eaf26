// The sharing out of each page's spare room among the parts on it.

#import "answers.typ": *

#let room-per-minute = 13mm
#let problem-gap = 8mm
#let part-gap = 5mm
#let answer-gap = 4mm
#let least-working = cell-height // of a frame above the answer, in place of the one beside it

#let unbroken = passage.with(spacing: 0pt, breakable: false)

#let gauge-height = 100cm // more than any page
#let height-mark(height) = [#metadata(height)<height>]
#let gauge = block(height: 1fr, layout(spare => height-mark(gauge-height - spare.height)))

// Content that takes up no room, and that tells the next pass of layout how much it needs.
#let gauged(body) = place(unbroken(height: gauge-height, body + v(0pt, weak: true) + gauge))

// A piece is what is never split: a question, room to work, and then its answer box.
// It `opens` a section if it brings a table or a figure of its own.
#let piece(question, answer: none, minutes: 0, gap: part-gap, opens: false, is-lettered: true) = {
  let answer = if is-lettered and answer != none { indented(answer) } else { answer }
  (
    opens: opens,
    question: question,
    answer: answer,
    halves: if answer == none { (gauged(question),) } else { (gauged(question), gauged(answer)) },
    left: if is-lettered { indent } else { 0pt },
    room: minutes * room-per-minute,
    gap: if is-lettered { gap } else { gap / 2 },
  )
}

// Further lines for a written answer. At the top of a page, they say whose they are.
#let more-lines(lines, id, is-lettered) = {
  let rules = if is-lettered { indented(lines) } else { lines }
  piece(rules, gap: 0pt) + (resumed: place(aside[Answer to #id, continued]))
}

// A problem's heading and stem. They are set `again` on any later page that its parts reach.
// A section's heading is in the same piece, so no page ends with one.
#let stem(number, title, points, body, section: none) = piece(
  section + problem-heading(number, title, points) + body,
  gap: if section == none { problem-gap } else { 1.3 * problem-gap },
) + (again: problem-heading(number, title, [continued], outlined: false) + body)

// Each piece with the `heights` of its halves, and its own `height` with no room to work.
#let sized(groups, marks) = {
  let marks = marks.rev()
  for group in groups {
    let own = for piece in group {
      let heights = for _ in piece.halves { (marks.pop().value,) }
      (piece + (heights: heights, height: heights.intersperse(answer-gap).sum()),)
    }
    (own,)
  }
}

// Pieces that stay together, with the `least` height that they need and the `room` they would like.
#let run-of(pieces) = {
  let (least, room) = (0pt, 0pt)
  for piece in pieces {
    least += piece.gap + piece.height
    room += piece.room
  }
  (pieces: pieces, least: least, room: room)
}

// A group that is too tall for its room is cut before its last section, so that parts keep sight of
// their figure, or else between any parts. The first part keeps the stem, unless there is no room
// for both and the stem is more than a heading and a few lines.
#let runs-of(group, room, height) = {
  let whole = run-of(group)
  if group.len() == 1 or whole.least <= room { return (whole,) }
  let cut = range(2, group.len()).rev().find(index => group.at(index).opens)
  if cut != none {
    return runs-of(group.slice(0, cut), room, height) + runs-of(group.slice(cut), height, height)
  }
  let (head, first, ..rest) = group
  let is-apart = run-of((head, first)).least > room and head.height > tall / 3
  (..if is-apart { ((head,), (first,)) } else { ((head, first),) }, ..rest.chunks(1)).map(run-of)
}

// A page that starts with this run, after a reminder of its stem if there is room for one.
#let new-page(run, height) = {
  let (first, ..rest) = run.pieces
  if "resumed" in first { first += (note: first.resumed, gap: part-gap) }
  if "stem" in run {
    let reminder = run.stem + (question: run.stem.again, heights: ())
    let reminded = run-of((reminder, first, ..rest))
    if reminded.least <= height { return reminded }
  }
  run-of((first, ..rest))
}

// A page gives up more of its room to work sooner than end half empty, or add a last page.
// The first problem always starts under the instructions.
#let paginate(groups, height) = {
  let (instructions, ..problems) = groups
  let (pages, last) = ((), run-of(instructions))
  let runs = () + for (index, group) in problems.enumerate() {
    let (first, ..rest) = runs-of(group, if index == 0 { height - last.least } else { height }, height)
    (first,)
    for run in rest { (run + if "again" in group.first() { (stem: group.first()) },) }
  }
  for (index, run) in runs.enumerate() {
    let share = if last.least < 0.4 * height or index == runs.len() - 1 { 0.15 } else { 0.45 }
    let (least, room) = (last.least + run.least, last.room + run.room)
    if index > 0 and least + share * room > height {
      pages.push(last)
      last = new-page(run, height)
    } else {
      last = (pieces: last.pieces + run.pieces, least: least, room: room)
    }
  }
  (..pages, last)
}

// Where pieces must run over a page, it ends between their passages, as in the solutions.
#let set-loose(pieces) = for piece in pieces {
  piece.heights.map(height-mark).join()
  v(piece.gap, weak: true)
  piece.at("note", default: none)
  piece.question
  if piece.answer != none { passage(breakable: piece.height > 2 * tall, piece.answer) }
}

#let with-nothing-beside(answer) = { show <beside>: none; answer }

// Each piece gets this share of the room that it would like.
#let set-spaced(pieces, share) = for piece in pieces {
  v(piece.gap)
  if piece.heights == () { unbroken(piece.question); continue } // a reminder
  piece.at("note", default: none)
  piece.halves.first()
  if piece.answer == none { v(piece.height); continue }
  let (room, (above, below)) = (share * piece.room, piece.heights)
  if room >= least-working {
    v(above + 3mm)
    unbroken(inset: (left: piece.left), working(room - 3mm))
    v(answer-gap)
    with-nothing-beside(piece.halves.last())
  } else {
    v(above + answer-gap + room)
    piece.halves.last()
  }
  v(below)
}

// Where the pages can be counted here, their footers need no further pass of layout.
#let set-pages(pages, height, code, has-appendix) = {
  let spares = for (pieces, least) in pages { (height - least + pieces.first().gap,) }
  let is-counted = not has-appendix and calc.min(..spares) >= -1mm
  if not is-counted [#metadata(none)<uncounted>]
  for (index, ((pieces, room), spare)) in pages.zip(spares).enumerate() {
    pieces.first().gap = 0pt
    // A page break would start a new run of pages, in which nothing is reused.
    if index > 0 { colbreak() }
    if spare < -1mm { set-loose(pieces); continue }
    set-spaced(pieces, if room > 0pt { calc.clamp(spare / room, 0, 1.6) } else { 0 })
    if is-counted { placed-footer(code, index + 1, pages.len()) }
  }
}

// With each answer as it is most often set, so that the second pass finds it laid out.
#let piled(groups) = for piece in groups.join() {
  let (question, ..answer) = piece.halves
  question
  if piece.room >= least-working { with-nothing-beside(answer.join()) } else { answer.join() }
}

// Typst lays a document out again until nothing that was asked of it changes, and reuses what it
// can. `measure` reuses nothing, and would treble the time. So the first pass only piles the pieces
// up for their heights. Those are the same wherever a piece is, so the second pass is the last.
#let paper(code, has-appendix: false, ..groups) = context {
  let marks = query(<height>)
  if marks == () { return piled(groups.pos()) }
  let height = page.height - margin.top - scanned-foot - 1mm
  // The first piece of a page has no gap above it.
  set-pages(paginate(sized(groups.pos(), marks), height + part-gap), height, code, has-appendix)
}

#let scanned-sheet = sheet.with(is-scanned: true, needs-footers: () => query(<uncounted>) != ())
