#include "sim/raster/condition.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <muParser.h>

#include "sim/config/errors.hpp"
#include "sim/raster/condition_words.hpp"

namespace sortie {
namespace {

constexpr double barely = std::numeric_limits<double>::min();

double above(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return -1;
  if (a == b) return -barely;
  const double margin = (a - b) / (std::abs(a) + std::abs(b));
  return std::abs(margin) > 0 ? margin : (a > b ? 1 : -1);
}
double at_least(double a, double b) { return a == b ? barely : above(a, b); }
double equal(double a, double b) { return a == b ? 1 : -std::abs(above(a, b)); }
double unequal(double a, double b) { return std::isunordered(a, b) ? -1 : -equal(a, b); }

// Grades are not quantities, so a first run checks that the two are never mixed. In that run a
// comparison gives `compared`, and everything else a finite number.
constexpr double compared = std::numeric_limits<double>::infinity();

double check_arithmetic(double a, double b) {
  if (a == compared || b == compared) {
    throw InputError("a comparison is used as a number; join comparisons with `and` or `or`");
  }
  return 0;
}
double check_comparison(double a, double b) { return check_arithmetic(a, b) + compared; }
double check_logic(double a, double b) {
  if (a != compared || b != compared) {
    throw InputError("`and`, `or` and `not` apply to comparisons, not to numbers");
  }
  return compared;
}

enum Precedence { disjunction = 1, conjunction, negation, comparison, sum, product, sign, power };

struct Operator {
  const char* symbol;
  Precedence precedence;
  mu::fun_type2 apply;
};

constexpr std::array<Operator, 13> operators{{
    {"||", disjunction, [](double a, double b) { return std::max(a, b); }},
    {"&&", conjunction, [](double a, double b) { return std::min(a, b); }},
    {">", comparison, above},
    {">=", comparison, at_least},
    {"<", comparison, [](double a, double b) { return above(b, a); }},
    {"<=", comparison, [](double a, double b) { return at_least(b, a); }},
    {"==", comparison, equal},
    {"!=", comparison, unequal},
    {"+", sum, [](double a, double b) { return a + b; }},
    {"-", sum, [](double a, double b) { return a - b; }},
    {"*", product, [](double a, double b) { return a * b; }},
    {"/", product, [](double a, double b) { return a / b; }},
    {"^", power, [](double a, double b) { return std::pow(a, b); }},
}};

constexpr std::array<std::pair<const char*, mu::fun_type1>, 4> single_functions{{
    {"abs", [](double a) { return std::abs(a); }},
    {"sqrt", [](double a) { return std::sqrt(a); }},
    {"ln", [](double a) { return std::log(a); }},
    {"log10", [](double a) { return std::log10(a); }},
}};

constexpr std::array<std::pair<const char*, mu::fun_type2>, 2> pair_functions{{
    {"min", [](double a, double b) { return std::fmin(a, b); }},
    {"max", [](double a, double b) { return std::fmax(a, b); }},
}};

void define_language(mu::Parser& parser, bool checking) {
  parser.ClearFun();
  parser.ClearInfixOprt();
  parser.EnableBuiltInOprt(false);
  for (const auto& [symbol, precedence, apply] : operators) {
    const mu::fun_type2 check = precedence < comparison    ? check_logic
                                : precedence == comparison ? check_comparison
                                                           : check_arithmetic;
    parser.DefineOprt(symbol, checking ? check : apply, precedence,
                      precedence == power ? mu::oaRIGHT : mu::oaLEFT);
  }
  const mu::fun_type1 negate = [](double a) { return -a; };
  const mu::fun_type1 check_number = [](double a) { return check_arithmetic(a, a); };
  const mu::fun_type1 check_truth = [](double a) { return check_logic(a, a); };
  parser.DefineInfixOprt("-", checking ? check_number : negate, sign);
  parser.DefineInfixOprt("!", checking ? check_truth : negate, negation);
  for (const auto& [name, apply] : single_functions) {
    parser.DefineFun(name, checking ? check_number : apply);
  }
  for (const auto& [name, apply] : pair_functions) {
    parser.DefineFun(name, checking ? check_arithmetic : apply);
  }
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  names.reserve(single_functions.size() + pair_functions.size());
  for (const auto& function : single_functions) names.emplace_back(function.first);
  for (const auto& function : pair_functions) names.emplace_back(function.first);
  return names;
}

std::string explain(const mu::ParserError& error) {
  switch (error.GetCode()) {
    case mu::ecUNEXPECTED_EOF:
    case mu::ecEMPTY_EXPRESSION:
      return "it ends too soon";
    case mu::ecMISSING_PARENS:
    case mu::ecUNEXPECTED_PARENS:
      return "a bracket is missing or out of place";
    case mu::ecTOO_MANY_PARAMS:
    case mu::ecTOO_FEW_PARAMS:
      return "min and max take two values, and the other functions one";
    case mu::ecEXPRESSION_TOO_LONG:
      return "it is too long";
    default:
      return "an operator or a value is missing or out of place";
  }
}

}  // namespace

struct Condition::Program {
  ConditionWords words;
  std::vector<double> variables;
  mu::Parser parser;

  double compile(bool checking) {
    define_language(parser, checking);
    variables.resize(words.channels.size());
    for (std::size_t v = 0; v < variables.size(); ++v) {
      parser.DefineVar(variable_name(v), &variables[v]);
    }
    parser.SetExpr(words.expression);
    return parser.Eval();
  }
};

Condition::Condition(std::string_view text, std::span<const std::string> channels)
    : program_(std::make_unique<Program>()) {
  try {
    program_->words = read_condition_words(text, channels, function_names());
    const double kind = program_->compile(true);
    if (program_->parser.GetNumResults() != 1) {
      throw InputError("a comma is out of place; write decimals with a point, as in 0.05");
    }
    if (kind != compared) throw InputError("it compares nothing; use >, <, >=, <=, == or !=");
    program_->compile(false);
  } catch (const mu::ParserError& error) {
    throw InputError(fmt::format("in \"{}\", {}", text, explain(error)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("in \"{}\", {}", text, error.what()));
  }
}

Condition::~Condition() = default;

void Condition::check(const Section& place, std::span<const std::string> channels) {
  if (!place.value().is<std::string>()) {
    place.expected("a condition in quotes, such as \"Ti / Fe > 0.05\"");
  }
  try {
    const Condition condition(place.value().text(), channels);
  } catch (const InputError& error) {
    place.fail(error.what());
  }
}

std::span<const std::size_t> Condition::channels() const { return program_->words.channels; }

double Condition::grade(Spectrum spectrum) {
  for (std::size_t v = 0; v < program_->variables.size(); ++v) {
    program_->variables[v] = spectrum[program_->words.channels[v]];
  }
  return program_->parser.Eval();
}

}  // namespace sortie
