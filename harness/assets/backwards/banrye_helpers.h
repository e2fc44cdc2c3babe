// The functions on strings that validators take from testlib.
#pragma once

inline std::string format(banrye::Name form, ...) {
    // Longer than any name or pattern.
    char text[4096];
    va_list values;
    va_start(values, form);
    std::vsnprintf(text, sizeof text, form.text, values);
    va_end(values);
    return text;
}

template <class Value> std::string vtos(const Value &value) {
    std::ostringstream text;
    text << value;
    return text.str();
}
template <class Value> std::string toString(const Value &value) { return vtos(value); }

template <class Iterator, class Separator> std::string join(Iterator first, Iterator last, Separator separator) {
    std::string text;
    for (Iterator at = first; at != last; ++at) text += (at == first ? "" : vtos(separator)) + vtos(*at);
    return text;
}
template <class Values, class Separator = char> std::string join(const Values &values, Separator separator = ' ') {
    return join(values.begin(), values.end(), separator);
}

inline std::vector<std::string> split(const std::string &text, const std::string &separators) {
    std::vector<std::string> parts(text.empty() ? 0 : 1);
    for (const char letter : text) {
        if (separators.find(letter) == std::string::npos) {
            parts.back() += letter;
        } else {
            parts.emplace_back();
        }
    }
    return parts;
}
inline std::vector<std::string> split(const std::string &text, char separator) {
    return split(text, std::string(1, separator));
}

template <class Separators> std::vector<std::string> tokenize(const std::string &text, const Separators &separators) {
    std::vector<std::string> parts = split(text, separators);
    parts.erase(std::remove(parts.begin(), parts.end(), ""), parts.end());
    return parts;
}

inline std::string trim(const std::string &text) {
    const size_t first = text.find_first_not_of(banrye::BLANKS);
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(banrye::BLANKS) + 1 - first);
}

inline std::string upperCase(std::string text) {
    for (char &letter : text) letter = char(std::toupper((unsigned char)letter));
    return text;
}
inline std::string lowerCase(std::string text) {
    for (char &letter : text) letter = char(std::tolower((unsigned char)letter));
    return text;
}

inline long long stringToLongLong(InStream &, banrye::Name text) {
    banrye::Wide value = 0;
    if (!banrye::parse_integer(text.text, value)) quitf(_fail);
    return (long long)value;
}
inline double stringToDouble(InStream &, banrye::Name text) { return std::atof(text.text); }

// These two serve only messages, and nobody reads those here.
inline std::string compress(const std::string &text) { return text; }
inline std::string englishEnding(int) { return "th"; }
