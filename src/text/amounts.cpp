#include "text/amounts.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "text/names.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

constexpr std::string_view currency_codes =
    " USD EUR GBP JPY CNY RMB CHF CAD AUD NZD INR BRL MXN ARS CLP COP SEK NOK DKK ISK PLN CZK HUF"
    " RON BGN RUB UAH TRY ZAR NGN KES EGP AED SAR ILS KRW HKD SGD TWD THB IDR MYR PHP VND PKR"
    " Rs Rs. Rp Rp. RM kr kr. Fr. zł Kč Ft ";

/// The units that are trusted with no blank before them. After a blank, any word is one.
constexpr std::string_view short_units =
    " % k K M m g s h l L V W x \" ' mm cm km nm um in ft yd mi m2 m3 cm2 cm3 km2 sqft sqm ha"
    " mg ug mcg kg lb oz ml cl dl cc gal ns us ms sec min hr day wk mo yr year"
    " kb mb gb tb kib mib gib tib kbps mbps gbps hz khz mhz ghz px dpi fps"
    " kw mw kwh mwh wh mv kv ma mah hp bhp kj kcal cal pa hpa kpa mpa bar psi mmhg"
    " mph kph kmh kmpl mpg rpm bpm ppm ppb db deg pcs ";

bool is_ascii_letter(char letter) {
  return lower_ascii(letter) >= 'a' && lower_ascii(letter) <= 'z';
}
bool is_beyond_ascii(char letter) { return static_cast<uint8_t>(letter) >= 0x80; }

utf8proc_category_t first_category(std::string_view text) {
  utf8proc_int32_t point = 0;
  utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                   &point);
  return point < 0 ? UTF8PROC_CATEGORY_CN : utf8proc_category(point);
}

/// As `$`, `€` and `US$`.
bool is_currency_sign(std::string_view text) {
  const size_t country = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  if (country > 3) return false;
  const std::string_view sign = text.substr(country);
  return first_category(sign) == UTF8PROC_CATEGORY_SC &&
         std::ssize(sign) == utf8proc_utf8class[static_cast<uint8_t>(sign.front())];
}

bool is_short_unit(std::string_view unit) {
  std::string word(unit.substr(0, unit.find('/')));
  if (word.size() > 1) std::ranges::transform(word, word.begin(), lower_ascii);
  return is_listed(word, short_units);
}

/// The units that are words, and so may have a capital or an irregular plural.
constexpr auto unit_words = std::to_array<std::array<std::string_view, 2>>({
    {"inch", "inches"},
    {"foot", "feet"},
    {"mile", "miles"},
    {"year", "years"},
    {"month", "months"},
    {"week", "weeks"},
    {"day", "days"},
    {"hour", "hours"},
    {"minute", "minutes"},
    {"second", "seconds"},
});

std::string_view singular(std::string_view unit) {
  const auto is_unit = [&](std::string_view word) {
    return std::ranges::equal(unit, word, {}, lower_ascii);
  };
  for (const auto& forms : unit_words) {
    if (std::ranges::any_of(forms, is_unit)) return forms.front();
  }
  for (const std::string_view ending : {"ches", "shes", "xes", "sses"}) {
    if (unit.size() > 4 && unit.ends_with(ending)) return unit.substr(0, unit.size() - 2);
  }
  if (unit.size() < 3 || !unit.ends_with('s') || unit.ends_with("us") || unit.ends_with("ss")) {
    return unit;
  }
  const std::string_view stem = unit.substr(0, unit.size() - 1);
  const bool is_word = stem.size() > 3 && std::ranges::all_of(stem, is_ascii_letter);
  return is_word || (is_ascii_letter(stem.back()) && is_short_unit(stem)) ? stem : unit;
}

/// Up to two words, with digits only as in `m2` and `l/100km`.
bool has_shape_of_unit(std::string_view unit) {
  if (unit.size() > 20 || std::ranges::count(unit, ' ') > 1) return false;
  if (unit.starts_with('.') || is_digit(unit.front())) return false;
  if (unit.starts_with('/') && (unit.size() == 1 || is_digit(unit[1]))) return false;
  if (unit.size() > 1 && (unit.ends_with('2') || unit.ends_with('3'))) {
    unit.remove_suffix(1);
    if (!is_ascii_letter(unit.back()) && unit.back() != '^') return false;
  }
  return std::ranges::all_of(unit.substr(0, unit.find('/')), [](char letter) {
    return is_ascii_letter(letter) || is_beyond_ascii(letter) ||
           std::string_view("%.^ \"'").find(letter) != std::string_view::npos;
  });
}

bool may_end_a_code(std::string_view suffix, bool is_apart) {
  if (is_listed(suffix, " AM PM am pm a.m. p.m. ")) return true;
  if (is_short_unit(suffix) || is_currency(suffix)) return false;
  if (is_apart) return suffix.size() == 1 && !is_listed(suffix, " A C F J N t d y ");
  if (!is_beyond_ascii(suffix.front())) return true;
  // One letter of another alphabet, or an ordinal's º.
  return suffix.size() == 2 && first_category(suffix) <= UTF8PROC_CATEGORY_LO;
}

/// Takes the parts of an amount from both ends of a text.
class AmountScanner {
 public:
  explicit AmountScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  bool skip(std::initializer_list<std::string_view> tokens) {
    const auto* const found =
        std::ranges::find_if(tokens, [&](auto token) { return rest_.starts_with(token); });
    if (found != tokens.end()) take(found->size());
    return found != tokens.end();
  }

  bool skip_last(char token) {
    const bool found = rest_.ends_with(token);
    if (found) rest_ = without_blanks(rest_.substr(0, rest_.size() - 1));
    return found;
  }

  bool skip_minus() { return !skip({"+"}) && skip({"-", "\u2212"}); }

  /// All that comes before the number, its sign and its bracket.
  std::string_view prefix() {
    size_t size =
        std::min({rest_.find_first_of("0123456789-("), rest_.find("\u2212"), rest_.size()});
    // The point of `$.50` is the number's, and that of `Rs.50` is not.
    const bool has_mark = size > 0 && (rest_[size - 1] == '.' || rest_[size - 1] == ',');
    if (has_mark && (size == 1 || !is_ascii_letter(rest_[size - 2]))) --size;
    return take(size);
  }

  std::string_view digits() {
    constexpr std::array<std::string_view, 14> joints{
        "", ".", ",", " ", "'", "\u00a0", "\u202f", "\u2019", "e", "E", "e-", "E-", "e+", "E+"};
    size_t size = 0;
    for (;;) {
      const std::string_view next = rest_.substr(size);
      const auto* const joint = std::ranges::find_if(joints, [&](std::string_view mark) {
        return next.size() > mark.size() && next.starts_with(mark) && is_digit(next[mark.size()]);
      });
      if (joint == joints.end()) return take(size);
      size += joint->size() + 1;
    }
  }

 private:
  std::string_view take(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_ = without_blanks(rest_.substr(size));
    // French sets its units off by a narrow space.
    if (rest_.starts_with("\u202f")) rest_.remove_prefix(std::string_view("\u202f").size());
    return without_blanks(taken);
  }

  std::string_view rest_;
};

/// The currency of `$ -` or `- €`, which is how a spreadsheet's accounting format writes 0.
std::string_view currency_of_dash(std::string_view text) {
  if (!text.starts_with('-') && !text.ends_with('-')) return {};
  const std::string_view rest =
      without_blanks(text.substr(text.starts_with('-') ? 1 : 0, text.size() - 1));
  return !rest.empty() && is_currency(rest) ? rest : std::string_view();
}

}  // namespace

std::optional<double> Amount::value(const NumberStyle& style) const {
  const std::optional<double> size = parse_number(digits, style);
  if (!size) return std::nullopt;
  const double number = is_negative ? -*size : *size;
  if (bound == 0 || std::isinf(number)) return number;
  return number + (bound * std::max(*size, 1e-24) * 0x1p-20);
}

NumberClue Amount::clue() const {
  const NumberClue clue = number_clue(digits);
  return clue == NumberClue::unclear_comma && groups_by_comma() ? NumberClue::decimal_point : clue;
}

bool Amount::groups_by_comma() const { return is_listed(unit, " $ US$ USD £ GBP ¥ ₹ ₩ "); }

std::optional<Amount> split_amount(std::string_view text) {
  if (const std::string_view currency = currency_of_dash(text); !currency.empty()) {
    return Amount{.digits = "0", .unit = std::string(currency)};
  }
  AmountScanner scanner(text);
  Amount amount;
  if (scanner.skip({"<=", "<", "≤"})) amount.bound = -1;
  if (amount.bound == 0 && scanner.skip({">=", ">", "≥"})) amount.bound = 1;
  bool is_open = scanner.skip({"("});
  bool has_minus = scanner.skip_minus();
  const std::string_view prefix = scanner.prefix();
  if (!prefix.empty()) {
    if (!is_currency(prefix) && prefix != "%") return std::nullopt;
    is_open = is_open || scanner.skip({"("});
    has_minus = has_minus || scanner.skip_minus();
  }
  amount.digits = scanner.digits();
  if (amount.digits.empty()) return std::nullopt;
  if (amount.bound == 0 && (scanner.skip({"+"}) || scanner.skip_last('+'))) amount.bound = 1;
  const bool is_closed = scanner.skip({")"}) || scanner.skip_last(')');
  const bool ends_in_minus = scanner.skip_last('-');
  const bool is_apart = scanner.rest().begin() != amount.digits.end();
  const std::string_view suffix = singular(scanner.rest());
  if (!suffix.empty() && !has_shape_of_unit(suffix)) return std::nullopt;
  amount.unit.append(prefix).append(suffix);

  const bool has_fraction = amount.digits.find_first_of(".,") != std::string_view::npos;
  const int minuses = (has_minus ? 1 : 0) + (is_open ? 1 : 0) + (ends_in_minus ? 1 : 0);
  // `2-` alone is as likely to be a grade.
  if (is_open != is_closed || minuses > 1 ||
      (ends_in_minus && !has_fraction && amount.unit.empty())) {
    return std::nullopt;
  }
  amount.is_negative = minuses == 1;
  if (!prefix.empty()) {
    amount.may_be_code = is_ascii_letter(prefix.back()) && prefix.end() == amount.digits.begin();
  } else if (!suffix.empty()) {
    amount.may_be_code = may_end_a_code(suffix, is_apart);
  }
  return amount;
}

bool may_be_name(std::string_view unit) {
  return first_category(unit) == UTF8PROC_CATEGORY_LU && !is_short_unit(unit) && !is_currency(unit);
}

bool is_currency(std::string_view unit) {
  return is_currency_sign(unit) || is_listed(unit, currency_codes);
}

bool looks_like_amount(std::string_view text) {
  const std::optional<Amount> amount = split_amount(text);
  return amount && !amount->may_be_code && amount->clue() != NumberClue::not_a_number;
}

}  // namespace boostbin
