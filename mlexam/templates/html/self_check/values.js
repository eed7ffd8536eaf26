// The value of a formula, after answers/values.py: a fraction while it is rational, and 256 bits
// from then on. Wherever the grader's own 60 digits might give another result, this declines.

class Declined extends Error {}

function decline() {
  throw new Declined();
}

const magnitude = (n) => (n < 0n ? -n : n);
const bitLength = (n) => magnitude(n).toString(2).length;

class Ratio {
  constructor(top, bottom = 1n) {
    if (!bottom) decline();
    let [divisor, rest] = [magnitude(top), magnitude(bottom)];
    while (rest) [divisor, rest] = [rest, divisor % rest];
    if (bottom < 0n) divisor = -divisor;
    this.top = top / divisor;
    this.bottom = bottom / divisor;
  }
  plus(x) { return new Ratio(this.top * x.bottom + x.top * this.bottom, this.bottom * x.bottom); }
  minus(x) { return this.plus(x.negated); }
  times(x) { return new Ratio(this.top * x.top, this.bottom * x.bottom); }
  over(x) { return new Ratio(this.top * x.bottom, this.bottom * x.top); }
  equals(x) { return this.top === x.top && this.bottom === x.bottom; }
  atMost(x) { return this.top * x.bottom <= x.top * this.bottom; }
  toThe(n) {
    return n < 0n ? ONE.over(this.toThe(-n)) : new Ratio(this.top ** n, this.bottom ** n);
  }
  get negated() { return new Ratio(-this.top, this.bottom); }
  get size() { return new Ratio(magnitude(this.top), this.bottom); }
  get isWhole() { return this.bottom === 1n; }
  get length() { return Math.max(bitLength(this.top), bitLength(this.bottom)); }
  get log2() { return bitLength(this.top) - bitLength(this.bottom); }
  get float() { return Number((this.top << 64n) / this.bottom) / 2 ** 64; }
}

const [ZERO, ONE, TWO, TEN, HUNDRED] = [0n, 1n, 2n, 10n, 100n].map((n) => new Ratio(n));
const tenToThe = (n) => TEN.toThe(BigInt(n));
const least = (ratios) => ratios.reduce((a, b) => (a.atMost(b) ? a : b));
const greatest = (ratios) => ratios.reduce((a, b) => (a.atMost(b) ? b : a));

const PRECISION = 256;
const MAX_BITS = 3000;
const MAX_EXPONENT = 300;
const MAX_DRIFT = 1e5;

// Series are summed in whole multiples of 1/SCALE.
const SCALE = 1n << BigInt(PRECISION + 64);
const scaled = (x) => (x.top * SCALE) / x.bottom;

// atanh z if `sign` is 1, and atan z if it is -1.
function oddSeries(z, sign) {
  const square = sign * scaled(z.times(z));
  let sum = 0n;
  for (let term = scaled(z), n = 1n; term; term = (term * square) / SCALE, n += 2n) sum += term / n;
  return sum;
}

function logarithm(x) {
  const near = x.over(TWO.toThe(BigInt(x.log2)));
  const halves = BigInt(x.log2) * oddSeries(new Ratio(1n, 3n), 1n);
  return new Ratio(2n * (halves + oddSeries(near.minus(ONE).over(near.plus(ONE)), 1n)), SCALE);
}

function exponential(x) {
  const size = scaled(x.size);
  let sum = 0n;
  for (let term = SCALE, n = 1n; term; term = (term * size) / SCALE / n++) sum += term;
  return x.top < 0n ? new Ratio(SCALE, sum) : new Ratio(sum, SCALE);
}

// A number under way is a `value` and its `drift`: about how many last bits' worth of rounding
// error it may hold. An exact one has none.
function exact(value) {
  return value.length > MAX_BITS ? decline() : { value, drift: 0 };
}

function rounded(value, drift) {
  if (!(drift < MAX_DRIFT)) decline();
  const unit = TWO.toThe(BigInt(value.log2 - PRECISION));
  const { top, bottom } = value.over(unit);
  return { ...exact(new Ratio(top / bottom).times(unit)), drift: drift + 1 };
}

function add(x, y) {
  if (!x.value.top) return y;
  const sum = x.value.plus(y.value);
  if (!x.drift && !y.drift) return exact(sum);
  const share = (term) => (term.drift + 1) * term.value.over(sum).size.float;
  return rounded(sum, share(x) + share(y));
}

const product = (value, x, y) =>
  x.drift || y.drift ? rounded(value, x.drift + y.drift + 1) : exact(value);
const multiply = (x, y) => product(x.value.times(y.value), x, y);
const divide = (x, y) => product(x.value.over(y.value), x, y);
const negate = (x) => ({ ...x, value: x.value.negated });

function exp(x) {
  const size = x.value.size.float;
  return size > MAX_EXPONENT ? decline() : rounded(exponential(x.value), size * (x.drift + 1));
}

function ln(x) {
  if (x.value.top <= 0n) decline();
  if (!x.drift && x.value.equals(ONE)) return exact(ZERO);
  const value = logarithm(x.value);
  return rounded(value, (x.drift + 1) / value.size.float);
}

function raise(base, power) {
  if (!base.value.top) return power.value.top > 0n ? exact(ZERO) : decline();
  if (base.drift || power.drift || !power.value.isWhole) return exp(multiply(power, ln(base)));
  if (base.value.length * power.value.size.float > MAX_BITS) decline();
  return exact(base.value.toThe(power.value.top));
}

function literalValue({ digits, exponent }) {
  const [units, places = ""] = digits.split(".");
  return exact(new Ratio(BigInt(units + places)).times(tenToThe((exponent ?? 0) - places.length)));
}

function pi() {
  const atanOfOneOver = (n) => oddSeries(new Ratio(1n, n), -1n);
  return rounded(new Ratio(16n * atanOfOneOver(5n) - 4n * atanOfOneOver(239n), SCALE), 0);
}

const OPERATIONS = {
  "+": add,
  "-": (x, y) => add(x, negate(y)),
  "*": multiply,
  "/": divide,
  "^": raise,
  "%": (x) => divide(x, exact(HUNDRED)),
  negative: negate,
  e: () => exp(exact(ONE)),
  pi,
  exp,
  ln,
  log: (x, base) => divide(ln(x), ln(base)),
  sqrt: (x) => raise(x, exact(ONE.over(TWO))),
  abs: (x) => ({ ...x, value: x.value.size }),
};

// A node is a number, with `digits` and `exponent`, or an `op` of OPERATIONS with its `args`.
function evaluate(node) {
  return node.op ? OPERATIONS[node.op](...node.args.map(evaluate)) : literalValue(node);
}

// Get back a simple rational that came by an irrational route, such as log2(8).
function recognise(x) {
  if (!x.drift) return x;
  if (!x.value.top) return exact(ZERO);
  if (x.value.log2 > 60) decline();
  let { top, bottom } = x.value;
  let [p, q, lastP, lastQ] = [1n, 0n, 0n, 1n];
  while (bottom && magnitude((top / bottom) * q + lastQ) <= 10n ** 12n) {
    const step = top / bottom;
    [p, q, lastP, lastQ] = [step * p + lastP, step * q + lastQ, p, q];
    [top, bottom] = [bottom, top % bottom];
  }
  const simple = new Ratio(p, q);
  const gap = simple.minus(x.value).over(x.value);
  if (!gap.top || gap.log2 < -220) return exact(simple);
  return gap.log2 < -160 ? decline() : x;
}

// The one number that -0.25, 25% or 2.5*10^-1 spells, without its sign.
function literalOf(node) {
  if (!node.op) return node;
  const [left, right] = node.args;
  if (node.op === "negative") return literalOf(left);
  if (node.op === "%" && !left.op) return { ...left, exponent: (left.exponent ?? 0) - 2 };
  if (node.op !== "*" || left.exponent !== null || right.op !== "^") return null;
  const [base, power] = right.args.map(plain);
  return base === "10" && /^-?\d+$/.test(power) ? { ...left, exponent: Number(power) } : null;
}

const nodesOf = (node) => [node, ...(node.args ?? []).flatMap(nodesOf)];
const figuresOf = (number) => number.digits.replace(".", "").replace(/^0+/, "").length;

// A value with how it was written, as in answers/quantities.py.
function quantity(node) {
  const { value, drift } = recognise(evaluate(node));
  const decimals = nodesOf(node).filter((part) => part.digits?.includes(".") || part.exponent < 0);
  const decimal = decimals.length > 0 || nodesOf(node).some((part) => part.op === "%");
  const rational = !drift && decimals.every((part) => figuresOf(part) < 35);
  const found = { node, value, rational, decimal, drift, whole: false, figures: 0, unit: ZERO };
  const literal = literalOf(node);
  if (!literal) return found;
  const place = (literal.exponent ?? 0) - (literal.digits.split(".")[1] ?? "").length;
  return {
    ...found,
    decimal: decimal || place < 0,
    whole: value.isWhole && !(literal.exponent && decimal),
    figures: figuresOf(literal),
    unit: tenToThe(place),
  };
}

// For each operator: what needs brackets on its left, its sign, and what needs them on its right.
const SUMS = ["+", "-", "negative"];
const COMPOUNDS = [...SUMS, "*", "/", "^", "%"];
const LAYOUTS = {
  "+": [[], " + ", SUMS],
  "-": [[], " - ", SUMS],
  "*": [[...SUMS, "/"], "*", [...SUMS, "*", "/"]],
  "/": [[...SUMS, "/"], "/", [...SUMS, "*", "/", "%"]],
  "^": [COMPOUNDS, "^", COMPOUNDS],
};

// A formula on one line, as answers/plain.py writes it.
function plain({ op, args, digits, exponent }) {
  if (!op) return exponent === null ? digits : `${digits}e${exponent}`;
  const operand = (node, ops) => (ops.includes(node.op) ? `(${plain(node)})` : plain(node));
  if (op === "negative") return `-${operand(args[0], SUMS)}`;
  if (op === "%") return `${operand(args[0], COMPOUNDS)}%`;
  if (op === "log") return `log${plain(args[1])}(${plain(args[0])})`;
  if (!LAYOUTS[op]) return args.length ? `${op}(${plain(args[0])})` : op;
  const [left, sign, right] = LAYOUTS[op];
  return operand(args[0], left) + sign + operand(args[1], right);
}
