#include "text/missing_words.hpp"

#include <algorithm>

#include "text/names.hpp"

namespace boostbin {
namespace {

/// Excel translates its errors, so English is followed by German, French, Spanish, Portuguese,
/// Italian, Dutch and Russian.
constexpr std::string_view error_cells =
    " #N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #FIELD! #BLOCKED! #CONNECT!"
    " #BUSY! #UNKNOWN! #PYTHON! #GETTING_DATA #ERROR! #N/A! #NA"
    " #NV #WERT! #BEZUG! #ZAHL! #VALEUR! #NOM? #NOMBRE! #NUL!"
    " #N/D #¡DIV/0! #¡VALOR! #¡REF! #¿NOMBRE? #¡NUM! #¡NULO! #VALOR! #NOME? #NÚM! #NULO!"
    " #VALORE! #RIF! #NULLO! #N/B #DEEL/0! #WAARDE! #VERW! #NAAM? #GETAL! #LEEG!"
    " #Н/Д #ДЕЛ/0! #ЗНАЧ! #ССЫЛКА! #ИМЯ? #ЧИСЛО! #ПУСТО! ";

/// `A` for a capital, `a` for a small letter, and `?` for anything else.
char letter_case(char letter) {
  if (letter >= 'a' && letter <= 'z') return 'a';
  return letter >= 'A' && letter <= 'Z' ? 'A' : '?';
}

bool is_in_capitals(std::string_view name) {
  return name.size() <= 5 &&
         std::ranges::all_of(name, [](char letter) { return letter_case(letter) == 'A'; });
}

}  // namespace

bool is_error_cell(std::string_view text) {
  // LibreOffice numbers some, as `Err:502`.
  if (text.starts_with("Err:5")) return text.size() == 7;
  return text.starts_with('#') && (is_listed(text, error_cells) || text.starts_with("#N/A "));
}

bool is_code_among(std::string_view code, std::span<const std::string> names, bool has_missing) {
  const size_t alike = std::ranges::count_if(names, [&](const std::string& name) {
    return std::ranges::equal(name, code, {}, letter_case, letter_case);
  });
  if (alike > 1 && alike * 2 > names.size()) return true;
  if (code != "NA" || names.empty()) return false;
  const auto is_region = [](const std::string& name) {
    return is_listed(name, " EU EUW EMEA APAC APJ LATAM LAC MEA MENA ANZ ASIA ");
  };
  return std::ranges::any_of(names, is_region) ||
         (has_missing && names.size() > 2 && std::ranges::all_of(names, is_in_capitals));
}

}  // namespace boostbin
