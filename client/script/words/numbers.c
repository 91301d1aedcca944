/* Arithmetic. Fractions stay exact among themselves and with whole numbers. */
#include "client/script/format.h"
#include "client/script/words/words.h"
#include "common/base/trig.h"

#include <math.h>
#include <stdlib.h>

enum { FUNCTION_COST = 10, PARSING_COST = 10 };

double words_rational(Value value) {
  const Fraction *fraction = value_as(value, TYPE_FRACTION);
  return fraction ? (double)fraction->numerator / (double)fraction->denominator
                  : value_number(value);
}

/* Two operands over one denominator. */
typedef struct Terms {
  __int128 numerators[2], denominators[2];
  __int128 left, right, common;
} Terms;

/* False unless one is a fraction, and the other one too or a whole number. */
static bool find_terms(const Value *args, Terms *terms) {
  if (args[0] < TAG_DATA && args[1] < TAG_DATA)
    return false;
  for (int i = 0; i < 2; i++) {
    const Fraction *fraction = value_as(args[i], TYPE_FRACTION);
    if (!fraction && !number_is_whole(value_number(args[i])))
      return false;
    terms->numerators[i] = fraction ? fraction->numerator : (int64_t)value_number(args[i]);
    terms->denominators[i] = fraction ? fraction->denominator : 1;
  }
  terms->left = terms->numerators[0] * terms->denominators[1];
  terms->right = terms->numerators[1] * terms->denominators[0];
  terms->common = terms->denominators[0] * terms->denominators[1];
  return true;
}

/* Works with the `terms` where there are any, and otherwise with the numbers `a` and `b`. */
#define OPERATOR(name, exact, inexact)                                                             \
  static Value name(Vm *vm, const Value *args) {                                                   \
    (void)vm;                                                                                      \
    Terms terms;                                                                                   \
    double a = words_rational(args[0]);                                                            \
    double b = words_rational(args[1]);                                                            \
    return find_terms(args, &terms) ? (exact) : (inexact);                                         \
  }

static double nonzero(Vm *vm, double divisor) {
  if (divisor == 0)
    vm_raise(vm, VALUE_ERROR, "division by zero");
  return divisor;
}

/* fmod() takes a step for each bit between the two. */
static Value float_remainder(Vm *vm, double a, double b) {
  int bits = isnormal(a) && isfinite(nonzero(vm, b)) ? ilogb(a) - ilogb(b) : 0;
  vm_charge(vm, bits > 0 ? (size_t)bits / 2 : 0);
  return value_of_number(fmod(a, nonzero(vm, b)));
}

static Value exact_remainder(Vm *vm, const Terms *terms) {
  nonzero(vm, (double)terms->right);
  return fraction_create(vm, terms->left % terms->right, terms->common);
}

OPERATOR(add, fraction_create(vm, terms.left + terms.right, terms.common), value_of_number(a + b))
OPERATOR(subtract, fraction_create(vm, terms.left - terms.right, terms.common),
         value_of_number(a - b))
OPERATOR(multiply, fraction_create(vm, terms.numerators[0] * terms.numerators[1], terms.common),
         value_of_number(a *b))
OPERATOR(divide, fraction_create(vm, terms.left, terms.right), value_of_number(a / nonzero(vm, b)))
OPERATOR(remainder_of, exact_remainder(vm, &terms), float_remainder(vm, a, b))
OPERATOR(less, value_of_bool(terms.left < terms.right), value_of_bool(a < b))
OPERATOR(greater, value_of_bool(terms.left > terms.right), value_of_bool(a > b))
OPERATOR(at_most, value_of_bool(terms.left <= terms.right), value_of_bool(a <= b))
OPERATOR(at_least, value_of_bool(terms.left >= terms.right), value_of_bool(a >= b))

/* Processors disagree on a NaN's bits, and one with the wrong bits would pass for an object. */
static Value computed(Vm *vm, size_t cost, double result) {
  vm_charge(vm, cost);
  return value_of_number(isnan(result) ? NAN : result);
}

static double tangent(double angle) {
  SineCosine both = trig_sincos(angle);
  return both.sine / both.cosine;
}

#define FUNCTION(name, cost, result) EXPRESSION(name, computed(vm, cost, result))
#define X value_number(args[0])
#define Y value_number(args[1])

FUNCTION(increment, 0, X + 1)
FUNCTION(decrement, 0, X - 1)
FUNCTION(round_down, 0, floor(X))
FUNCTION(round_up, 0, ceil(X))
FUNCTION(round_off, 0, round(X))
FUNCTION(magnitude, 0, fabs(X))
FUNCTION(square_root, 0, sqrt(X))
FUNCTION(sine, FUNCTION_COST, trig_sin(X))
FUNCTION(cosine, FUNCTION_COST, trig_cos(X))
FUNCTION(tangent_of, FUNCTION_COST, tangent(X))
FUNCTION(arcsine, FUNCTION_COST, trig_asin(X))
FUNCTION(arccosine, FUNCTION_COST, trig_acos(X))
FUNCTION(arctangent, FUNCTION_COST, trig_atan2(X, 1))
FUNCTION(direction, FUNCTION_COST, trig_atan2(X, Y))
FUNCTION(logarithm, FUNCTION_COST, trig_log(X))
FUNCTION(power, 2 * FUNCTION_COST, trig_pow(X, Y))
EXPRESSION(least, args[value_is_true(greater(vm, args))])
EXPRESSION(most, args[value_is_true(less(vm, args))])

static Value make_fraction(Vm *vm, const Value *args) {
  if (!number_is_whole(X) || !number_is_whole(Y))
    vm_raise(vm, TYPE_ERROR, "it needs two whole numbers");
  return fraction_create(vm, (int64_t)X, (int64_t)Y);
}

static Value to_number(Vm *vm, const Value *args) {
  if (value_type(args[0]) <= TYPE_FRACTION)
    return args[0] < TAG_DATA ? args[0] : value_of_number(words_rational(args[0]));
  if (value_type(args[0]) != TYPE_STRING)
    words_refuse_type(vm, "a string or a fraction", args[0]);
  Span text = value_span(args[0]);
  vm_charge(vm, PARSING_COST + text.length);
  char *end = NULL;
  double number = strtod(text.data, &end);
  if (!text.length || end != text.data + text.length)
    vm_raise(vm, VALUE_ERROR, "%s is no number", span_quote(text).text);
  return computed(vm, 0, number);
}

static Value to_string(Vm *vm, const Value *args) {
  if (value_type(args[0]) == TYPE_STRING)
    return args[0];
  if (value_type(args[0]) != TYPE_NUMBER)
    words_refuse_type(vm, "a number or a string", args[0]);
  Text *text = format_begin(vm);
  format_number(vm, text, X);
  return string_create(vm, text_span(text));
}

/* An iterator: see `for`. Its state is a pair of the two ends. */
static Value range(Vm *vm, const Value *args) {
  const Pair *ends = value_as(args[0], TYPE_PAIR);
  Value first = ends ? ends->first : args[0];
  Value last = ends ? ends->second : vm_pop(vm);
  if (first >= TAG_DATA || last >= TAG_DATA)
    words_refuse_type(vm, "numbers", first >= TAG_DATA ? first : last);
  if (value_number(first) > value_number(last))
    return VALUE_FALSE;
  vm_push(vm, first);
  vm_push(vm, pair_create(vm, value_of_number(value_number(first) + 1), last));
  return value_of(vm->range);
}

const Builtin number_words[] = {
    FAST_WORD("+", "rr", add, OP_ADD),
    FAST_WORD("-", "rr", subtract, OP_SUBTRACT),
    FAST_WORD("*", "rr", multiply, OP_MULTIPLY),
    FAST_WORD("/", "rr", divide, OP_DIVIDE),
    FAST_WORD("%", "rr", remainder_of, OP_REMAINDER),
    FAST_WORD("<", "rr", less, OP_LESS),
    FAST_WORD(">", "rr", greater, OP_GREATER),
    FAST_WORD("<=", "rr", at_most, OP_AT_MOST),
    FAST_WORD(">=", "rr", at_least, OP_AT_LEAST),
    FAST_WORD("++", "n", increment, OP_INCREMENT),
    FAST_WORD("--", "n", decrement, OP_DECREMENT),
    WORD("//", "nn", make_fraction),
    WORD("floor", "n", round_down),
    WORD("ceil", "n", round_up),
    WORD("round", "n", round_off),
    WORD("abs", "n", magnitude),
    WORD("min", "rr", least),
    WORD("max", "rr", most),
    WORD("sqrt", "n", square_root),
    WORD("pow", "nn", power),
    WORD("log", "n", logarithm),
    WORD("sin", "n", sine),
    WORD("cos", "n", cosine),
    WORD("tan", "n", tangent_of),
    WORD("asin", "n", arcsine),
    WORD("acos", "n", arccosine),
    WORD("atan", "n", arctangent),
    WORD("atan2", "nn", direction),
    WORD("to-num", ".", to_number),
    WORD("to-str", ".", to_string),
    WORD("range", ".", range),
    {.name = NULL},
};
