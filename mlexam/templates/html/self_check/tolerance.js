// The tolerance rule, after answers/tolerance.py.

const ONE_PERCENT = tenToThe(-2);
const FLOAT_NOISE = tenToThe(-9);
const REAL_PRECISION = tenToThe(-30);
const TOO_CLOSE = tenToThe(-15);

// Whether a ≤ b. Declines if rounding in the `sources` could tip it: 1.01√2 against √2.
function surelyAtMost(a, b, sources) {
  const isRounded = sources.some((source) => source.drift);
  if (isRounded && a.minus(b).size.atMost(b.size.times(TOO_CLOSE))) decline();
  return a.atMost(b);
}

function equal(a, k, sources) {
  if (a.equals(k)) return true;
  if (sources.every((source) => source.rational)) return false;
  return surelyAtMost(a.minus(k).size, k.size.times(REAL_PRECISION), sources);
}

const same = (typed, key) => equal(typed.value, key.value, [typed, key]);
const mustBeExact = (typed, key) => (typed.whole ? key.value.isWhole : !typed.decimal);

// The zeros that end a whole number may only hold places: 123.4 to two figures is 120.
function rounding({ value, decimal, figures, unit }) {
  if (figures < 2) return ZERO;
  const ten = new Ratio(10n);
  for (let spare = decimal ? 0 : figures - 2; spare && value.over(unit.times(ten)).isWhole; spare--) {
    unit = unit.times(ten);
  }
  return unit.over(TWO);
}

function passes(typed, key, approximate = false) {
  if (same(typed, key)) return true;
  if (!key.value.top) {
    return (typed.decimal || approximate) && !surelyAtMost(FLOAT_NOISE, typed.value.size, [typed]);
  }
  if (!approximate && mustBeExact(typed, key)) return false;
  const allowed = greatest([key.value.size.times(ONE_PERCENT), rounding(typed)]);
  return surelyAtMost(typed.value.minus(key.value).size, allowed, [typed, key]);
}

const isZero = (vector) => vector.every((entry) => !entry.value.top);

function isMultiple(typed, key) {
  if (isZero(typed) || isZero(key)) return false;
  const first = key.findIndex((k) => k.value.top);
  const factor = typed[first].value.over(key[first].value);
  return typed.every((a, i) => equal(a.value, factor.times(key[i].value), [...typed, ...key]));
}

function parallel(typed, key, approximate = false) {
  if (isZero(typed) || isZero(key)) return false;
  if (isMultiple(typed, key)) return true;
  if (!approximate && !typed.some((a) => a.decimal)) return false;
  const [ours, theirs] = [typed, key].map(unitVector);
  const gapAt = (sign) => Math.max(...ours.map((a, i) => Math.abs(a - sign * theirs[i])));
  const excess = Math.min(gapAt(1), gapAt(-1)) - 0.01;
  if (excess < -1e-12 || roundsAMultiple(typed, key)) return true;
  return excess < 1e-12 && decline();
}

function unitVector(vector) {
  const largest = greatest(vector.map((entry) => entry.value.size));
  const entries = vector.map((entry) => entry.value.over(largest).float);
  return entries.map((entry) => entry / Math.hypot(...entries));
}

// Each entry allows an interval of factors. Some factor must lie in them all.
function roundsAMultiple(typed, key) {
  if (typed.some((a, i) => !key[i].value.top && !passes(a, key[i]))) return false;
  const intervals = typed.flatMap((a, i) =>
    key[i].value.top ? [standsFor(a).map((end) => end.over(key[i].value))] : [],
  );
  const [low, high] = [greatest(intervals.map(least)), least(intervals.map(greatest))];
  return (low.top > 0n || high.top < 0n) && surelyAtMost(low, high, typed);
}

// Among these are the least and the greatest key that a typed value passes for.
function standsFor(typed) {
  const slack = typed.decimal || typed.whole ? ONE_PERCENT : REAL_PRECISION;
  const [a, half] = [typed.value, rounding(typed)];
  return [a.over(ONE.plus(slack)), a.over(ONE.minus(slack)), a.minus(half), a.plus(half)];
}
