// Lets the sheets of a class reuse the layout of whatever they have in common.

#import "exam.typ"

// Typst knows content partly by where it was written, which changes with each sheet. Content that
// is evaluated here is always from the same place.
#let shared(code) = eval(code, scope: dictionary(exam))
