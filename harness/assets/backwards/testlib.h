// Stands in for testlib.h in a validator, so that each read draws a value. See docs/backwards.md.
// It has testlib's include guard, which empties any real copy that the validator includes later.
#ifndef _TESTLIB_H_
#define _TESTLIB_H_

// Validators count on these being included for them.
#include <algorithm>
#include <cctype>
#include <climits>
#include <cstdarg>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <limits>
#include <map>
#include <set>
#include <sstream>

#include "banrye_reads.h"

#define LF ((char)10)
#define CR ((char)13)
#define TAB ((char)9)
#define SPACE ((char)32)
#define EOFC (255)

namespace banrye {

// A text in either of C++'s two forms, which lives as long as the call that it is passed to.
struct Name {
    const char *text;
    Name(const char *text = "") : text(text) {}
    Name(const std::string &text) : text(text.c_str()) {}
};

const char *const ANY_TOKEN = "[^\\ ]+";
const char *const ANY_LINE = "[^]*";

}  // namespace banrye

class pattern {
    banrye::Pattern parsed;

public:
    pattern(const std::string &source) { parsed.set(source); }
    std::string src() const { return parsed.source; }
    bool matches(const std::string &text) const {
        const bool does = parsed.matches(text);
        if (!does && banrye::run().last_text) banrye::run().last_text->hint = parsed.source;
        return does;
    }
};

enum TResult { _ok, _wa, _pe, _fail };

template <class... Values> void ensuref(bool holds, banrye::Name message, const Values &...) {
    banrye::run().check(holds, message.text);
}
// It is a call, so that it can also follow `inf.`.
#define ensure(...) ensuref(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)
#define ensure_ext ensure

template <class... Values> [[noreturn]] void quitf(TResult result, const Values &...) {
    banrye::run().stop(result == _ok ? banrye::End::Finished : banrye::End::Refused);
}
[[noreturn]] inline void quit(TResult result, banrye::Name) { quitf(result); }
template <class... Values> void quitif(bool does, TResult result, const Values &...) {
    if (does) quitf(result);
}

// The caller's line, which with the value's name tells one site from another.
#define BANRYE_SITE banrye::Name name = {}, int line = __builtin_LINE()
#define BANRYE_LIST_SITE banrye::Name name = {}, int = 1, int line = __builtin_LINE()
// A type that no argument converts to keeps the line from being taken for a bound.
#define BANRYE_LINE Line line = Line(__builtin_LINE())

#define BANRYE_INTEGERS(Type, one, many)                                                     \
    Type one(BANRYE_LINE) {                                                                  \
        typedef std::numeric_limits<Type> Limits;                                            \
        return (Type)(banrye::read_integer(Limits::min(), Limits::max(), "", line.number));    \
    }                                                                                        \
    Type one(Type low, Type high, BANRYE_SITE) {                                             \
        return (Type)(banrye::read_integer(low, high, name.text, line));                       \
    }                                                                                        \
    std::vector<Type> many(int count, Type low, Type high, BANRYE_LIST_SITE) {               \
        return list<Type>(count, ' ', [&] { return one(low, high, name, line); });           \
    }                                                                                        \
    std::vector<Type> many(int count, BANRYE_LINE) {                                         \
        return list<Type>(count, ' ', [&] { return one(line); });                            \
    }

#define BANRYE_DECIMALS(one, many, strict_one, strict_many)                                                  \
    double one(BANRYE_LINE) { return one(-HUGE_VAL, HUGE_VAL, "", line.number); }                            \
    double one(double low, double high, BANRYE_SITE) { return strict_one(low, high, 0, 6, name, line); }     \
    double strict_one(double low, double high, int least, int most, BANRYE_SITE) {                           \
        return banrye::read_decimal(low, high, least, most, name.text, line);                                \
    }                                                                                                        \
    std::vector<double> many(int count, double low, double high, BANRYE_LIST_SITE) {                         \
        return strict_many(count, low, high, 0, 6, name, 1, line);                                           \
    }                                                                                                        \
    std::vector<double> strict_many(int count, double low, double high, int least, int most, BANRYE_LIST_SITE) { \
        return list<double>(count, ' ', [&] { return strict_one(low, high, least, most, name, line); });     \
    }

#define BANRYE_TEXTS(kind, any, separator, one, many)                                        \
    std::string one(BANRYE_LINE) { return one(any, "", line.number); }                       \
    std::string one(const std::string &form, BANRYE_SITE) {                                  \
        return banrye::read_text(banrye::Kind::kind, form, name.text, line);                 \
    }                                                                                        \
    std::string one(const pattern &form, BANRYE_SITE) { return one(form.src(), name, line); } \
    template <class Form> std::vector<std::string> many(int count, const Form &form, BANRYE_LIST_SITE) { \
        return list<std::string>(count, separator, [&] { return one(form, name, line); });   \
    }                                                                                        \
    std::vector<std::string> many(int count, BANRYE_LINE) { return many(count, any, "", 1, line.number); }

struct InStream {
    struct Line {
        int number;
        explicit Line(int number) : number(number) {}
    };

    bool strict = true;

    template <class Value, class ReadOne> static std::vector<Value> list(int count, char separator, ReadOne read_one) {
        std::vector<Value> values;
        for (int index = 0; index < count; index++) {
            if (index > 0 && separator) banrye::read_exactly(separator);
            values.push_back(read_one());
        }
        return values;
    }

    BANRYE_INTEGERS(int, readInt, readInts)
    BANRYE_INTEGERS(int, readInteger, readIntegers)
    BANRYE_INTEGERS(long long, readLong, readLongs)
    BANRYE_INTEGERS(unsigned long long, readUnsignedLong, readUnsignedLongs)
    BANRYE_DECIMALS(readDouble, readDoubles, readStrictDouble, readStrictDoubles)
    BANRYE_DECIMALS(readReal, readReals, readStrictReal, readStrictReals)
    BANRYE_TEXTS(Token, banrye::ANY_TOKEN, ' ', readToken, readTokens)
    BANRYE_TEXTS(Token, banrye::ANY_TOKEN, ' ', readWord, readWords)
    BANRYE_TEXTS(Line, banrye::ANY_LINE, 0, readLine, readLines)
    BANRYE_TEXTS(Line, banrye::ANY_LINE, 0, readString, readStrings)

    char readChar(char wanted) {
        banrye::read_exactly(wanted);
        return wanted;
    }
    char readChar(BANRYE_LINE) { return banrye::read_text(banrye::Kind::Letter, "[^]", "", line.number)[0]; }
    char nextChar(BANRYE_LINE) { return readChar(line); }
    void skipChar(BANRYE_LINE) { readChar(line); }
    void unreadChar(char) { banrye::run().at--; }
    char curChar(BANRYE_LINE) {
        const char next = readChar(line);
        unreadChar(next);
        return next;
    }
    char readSpace() { return readChar(' '); }
    void readEoln() { readChar('\n'); }
    void readEof() { banrye::read_end(); }
    void skipBlanks() {
        banrye::Run &now = banrye::run();
        while (now.at < now.text.size() && std::strchr(banrye::BLANKS, now.text[now.at])) now.at++;
    }

    bool eof(BANRYE_LINE) { return banrye::is_at_end(true, line.number); }
    bool seekEof(BANRYE_LINE) {
        skipBlanks();
        return eof(line);
    }
    bool eoln(BANRYE_LINE) { return banrye::is_at_end(false, line.number) && readChar('\n'); }
    bool seekEoln(BANRYE_LINE) { return eoln(line); }

    template <class... Values> void ensuref(bool holds, banrye::Name message, const Values &...) {
        ::ensuref(holds, message);
    }
    template <class... Values> [[noreturn]] void quitf(TResult result, const Values &...) { ::quitf(result); }
    [[noreturn]] void quit(TResult result, banrye::Name) { ::quitf(result); }
};

static InStream inf;

// The group and the test set that the validator's arguments name.
static struct Validator {
    std::string group_name, testset_name;
    std::string group() const { return group_name; }
    std::string testset() const { return testset_name; }
} validator;

inline void registerValidation() { banrye::run(); }
inline void registerValidation(int count, char *arguments[]) {
    for (int index = 1; index + 1 < count; index++) {
        if (!std::strcmp(arguments[index], "--group")) validator.group_name = arguments[index + 1];
        if (!std::strcmp(arguments[index], "--testset")) validator.testset_name = arguments[index + 1];
    }
    registerValidation();
}
inline void setTestCase(int) {}
inline void unsetTestCase() {}
inline void addFeature(banrye::Name) {}
inline void feature(banrye::Name) {}
template <class... Values> void setName(const Values &...) {}

#include "banrye_helpers.h"

#endif
