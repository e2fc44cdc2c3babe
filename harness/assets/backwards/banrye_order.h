// What banrye asks of one run, read from standard input. problem/drawn/order.rs writes it.
#pragma once
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace banrye {

// Holds every signed and unsigned 64-bit value, and their differences.
typedef __int128 Wide;
typedef unsigned long long Word;

inline Wide lesser(Wide a, Wide b) { return a < b ? a : b; }
inline Wide greater(Wide a, Wide b) { return a > b ? a : b; }
inline Wide within(Wide value, Wide low, Wide high) { return greater(low, lesser(value, high)); }

// One step of SplitMix64, with its published constants.
inline Word mix(Word first, Word second) {
    Word word = first * 0x9e3779b97f4a7c15ULL + second + 0x9e3779b97f4a7c15ULL;
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9ULL;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebULL;
    return word ^ (word >> 31);
}

struct Dice {
    Word state;
    Word next() { return mix(0, state += 0x9e3779b97f4a7c15ULL); }
    Wide between(Wide low, Wide high) {
        if (high <= low) return low;
        const Word count = Word(high - low) + 1;
        return low + (count == 0 ? next() : next() % count);
    }
    bool one_in(Word count) { return next() % count == 0; }
};

// The place of `index` in a shuffle of 0..=last, which `key` chooses. It needs no memory.
inline Word shuffled(Word index, Word last, Word key) {
    if (last == 0) return 0;
    const int bits = 64 - __builtin_clzll(last);
    const Word mask = ~0ULL >> (64 - bits);
    if (index > last) index %= last + 1;
    do {
        for (Word round = 0; round < 3; round++) {
            const Word word = mix(key, round);
            index = (index * (word | 1) + (word >> 32)) & mask;
            index ^= index >> (bits / 2 + 1);
        }
    } while (index > last);
    return index;
}

// problem/drawn/style.rs has the same variants in the same order, and says what each means.
enum class Shape {
    Least, Greatest, Uniform, Scattered, Equal, Ends, Skewed, Rising, Falling, StrictlyRising, StrictlyFalling,
    Distinct, Serial, Parent, Above, Below, Other, Row, Edge, OrderedEdge, Share, Marked, Nested
};
enum class Anchor { Zero, Low, High };
enum class Tail { Fresh, Cycle, Resample };
enum class Mode { Draw, Probe, Record };

struct Style {
    Shape shape;
    Anchor anchor;
    Word width;
    // The greatest count or length, or 0.
    Word cap;
    // The key of the site whose last value is a text's length or a number's bound, or 0.
    Word link;
    Word seed;
    Tail tail;
    // Tried before the validator's own pattern.
    std::string pattern;
};

// A value that is given. An empty `Given` is drawn afresh.
struct Given {
    bool is_set;
    std::string text;
};

struct SiteOrder {
    Word key;
    Style style;
    bool is_count;
    std::vector<Given> given;
    // Takes the place of the style: numbers of eight bytes each, the lowest byte first, or letters. It wraps around.
    std::string fill;
};

// Each number is followed by one separator.
inline Word take_number() {
    Word number = 0;
    for (int digit; (digit = std::getchar()) >= '0';) number = number * 10 + Word(digit - '0');
    return number;
}

inline std::string take_text() {
    std::string text(take_number(), '\0');
    text.resize(std::fread(&text[0], 1, text.size(), stdin));
    return text;
}

inline Style take_style() {
    Style style;
    style.shape = Shape(take_number());
    style.anchor = Anchor(take_number());
    style.width = take_number();
    style.cap = take_number();
    style.link = take_number();
    style.seed = take_number();
    style.tail = Tail(take_number());
    style.pattern = take_text();
    return style;
}

struct Order {
    Mode mode = Mode(take_number());
    // A run with more reads lists none of them.
    Word most_choices = take_number();
    Word most_bytes = take_number();
    Word salt = take_number();
    // After `rounds` reads at the site `loop_key`, every value is `ending` if it can be.
    Word loop_key = take_number();
    Word rounds = take_number();
    std::string ending = take_text();
    // What is recorded.
    std::string input = take_text();
    // For a site that is not listed.
    Style usual = take_style();
    std::vector<SiteOrder> sites;

    Order() {
        sites.resize(take_number());
        for (SiteOrder &site : sites) {
            site.key = take_number();
            site.style = take_style();
            site.is_count = take_number();
            site.given.resize(take_number());
            for (Given &given : site.given) {
                given.is_set = take_number();
                given.text = take_text();
            }
            site.fill = take_text();
        }
    }
};

}  // namespace banrye
