// The sharing out of each page's spare room among the parts on it.

#import "answers.typ": *

#let room-per-minute = 13mm
#let problem-gap = 8mm
#let part-gap = 5mm
#let answer-gap = 4mm
#let least-working = cell-height // of a frame above the answer, in place of the one beside it

// Two of these round some content tell a later pass of layout how tall it was.
#let edge = [#metadata(none)<edge>]

// A piece is what is never split: a question, room to work, and then its answer box.
// It `opens` a section if it brings a table or a figure of its own.
#let piece(question, answer: none, minutes: 0, gap: part-gap, opens: false, is-lettered: true) = (
  opens: opens,
  question: question,
  answer: if is-lettered and answer != none { indented(answer) } else { answer },
  is-lettered: is-lettered,
  room: minutes * room-per-minute,
  gap: if is-lettered { gap } else { gap / 2 },
)

// Further lines for a written answer. At the top of a page, they say whose they are.
#let more-lines(lines, id, is-lettered) = {
  let rules = if is-lettered { indented(lines) } else { lines }
  piece(rules, gap: 0pt) + (resumed: place(aside[Answer to #id, continued]) + rules)
}

// A problem's heading and stem. They are set `again` on any later page that its parts reach.
// A section's heading is in the same piece, so no page ends with one.
#let stem(number, title, points, body, section: none) = piece(
  section + problem-heading(number, title, points) + body,
  gap: if section == none { problem-gap } else { 1.3 * problem-gap },
) + (again: problem-heading(number, title, [continued], outlined: false) + body)

#let half = passage.with(spacing: 0pt, breakable: false)

// Each half is laid out once, however the room between them changes.
#let set-piece(piece, room) = {
  half({
    edge
    half(piece.question)
    if piece.answer != none {
      if room >= least-working {
        let left = if piece.is-lettered { indent } else { 0pt }
        half(inset: (top: 3mm, left: left), working(room - 3mm))
        v(answer-gap)
      } else {
        v(answer-gap + room)
      }
      show <beside>: if room >= least-working { none } else { it => it }
      half(piece.answer)
    }
    edge
  })
}

// Where pieces must run over a page, it ends between their passages, as in the solutions.
#let set-loose(piece) = {
  v(piece.gap, weak: true)
  piece.question
  if piece.answer != none { passage(breakable: piece.height > 2 * tall, piece.answer) }
}

// The height that pieces take if each gets this share of the room it would like.
#let needed(pieces, share) = {
  let total = 0pt
  for piece in pieces { total += piece.gap + piece.height + share * piece.room }
  total
}

// A group that is too tall for its room is cut before its last section, so that parts keep sight of
// their figure, or else between any parts. The first part keeps the stem, unless there is no room
// for both and the stem is more than a heading and a few lines.
#let runs-of(group, room, height) = {
  if group.len() == 1 or needed(group, 0) <= room { return (group,) }
  let cut = range(2, group.len()).rev().find(index => group.at(index).opens)
  if cut != none {
    return runs-of(group.slice(0, cut), room, height) + runs-of(group.slice(cut), height, height)
  }
  let (head, first, ..rest) = group
  let is-apart = needed((head, first), 0) > room and head.height > tall / 3
  (..if is-apart { ((head,), (first,)) } else { ((head, first),) }, ..rest.chunks(1))
}

#let with-reminders((first, ..parts)) = {
  let reminder = if "again" in first { (first + (question: first.again, is-reminder: true),) } else { () }
  (first, ..parts.map(part => part + (reminder: reminder)))
}

// A page gives up more of its room to work sooner than end half empty, or add a last page.
// The first problem always starts under the instructions.
#let paginate(groups, height) = {
  let (instructions, ..problems) = groups
  let room(index) = if index == 0 { height - needed(instructions, 0) } else { height }
  let runs = for (i, group) in problems.enumerate() { runs-of(with-reminders(group), room(i), height) }
  let pages = (instructions,)
  for (index, run) in (() + runs).enumerate() {
    let is-keen = needed(pages.last(), 0) < 0.4 * height or index == runs.len() - 1
    let share = if is-keen { 0.15 } else { 0.45 }
    if index > 0 and needed(pages.last() + run, share) > height {
      let reminder = run.first().at("reminder", default: ())
      if "resumed" in run.first() {
        run.first() += (question: run.first().resumed, gap: part-gap)
      }
      pages.push(if needed(reminder + run, 0) <= height { reminder } else { () })
    }
    pages.last() += run
  }
  pages
}

// The height of each piece, from where its edges fell in the first pass. A page cuts short what is
// taller than itself, so a piece that fills one is measured.
#let heights-of(groups, width, height) = {
  let edges = query(<edge>).map(edge => edge.location().position().y)
  let heights = edges.chunks(2).map(((top, bottom)) => bottom - top).rev()
  for group in groups {
    let own = for piece in group {
      let found = heights.pop()
      (if found < height { found } else { measure(set-piece(piece, 0pt), width: width).height },)
    }
    (own,)
  }
}

// It reads nothing from the document, so a later pass reuses what it gave.
#let set-pages(groups, heights, height) = {
  let sized((group, heights)) = group.zip(heights).map(((piece, h)) => piece + (height: h))
  // The first piece of a page has no gap above it.
  let pages = paginate(groups.zip(heights).map(sized), height + part-gap)
  for (index, pieces) in pages.enumerate() {
    pieces.first().gap = 0pt
    let wanted = pieces.map(piece => piece.room).sum()
    let spare = height - needed(pieces, 0)
    let share = if wanted > 0pt { calc.clamp(spare / wanted, 0, 1.6) } else { 0 }
    // A page break would start a new run of pages, in which nothing is reused.
    if index > 0 { colbreak() }
    for piece in pieces {
      if spare < -1mm { set-loose(piece); continue }
      v(piece.gap)
      // Typst knows a block by how many came before it from the same line of code. Set as the
      // others are, a reminder would change that count, and no later piece could be reused.
      if "is-reminder" in piece { half(piece.question) } else { set-piece(piece, share * piece.room) }
    }
  }
}

// Typst lays a document out again until nothing changes, and reuses what it can. `measure` reuses
// nothing, and would treble the time. So the first pass only sets the pieces one after another,
// and the second finds their heights from it, and keeps them for later passes.
#let paper(..groups) = context {
  let groups = groups.pos()
  let kept = query(<heights>)
  if kept == () and query(<edge>) == () {
    return for piece in groups.join() { set-piece(piece, 0pt) }
  }

  let width = page.width - 2 * margin.x
  let height = page.height - margin.top - scanned-foot - 1mm
  let heights = if kept == () { heights-of(groups, width, height) } else { kept.first().value }
  [#metadata(heights)<heights>]
  set-pages(groups, heights, height)
}

#let scanned-sheet = sheet.with(is-scanned: true, has-its-pages: () => query(<heights>) != ())
