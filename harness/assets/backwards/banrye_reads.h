// Each read adds a value to the text if none is waiting there, and then reads it. So recording is reading alone.
#pragma once
#include <cmath>

#include "banrye_run.h"
#include "banrye_texts.h"

namespace banrye {

inline bool must_draw() {
    Run &now = run();
    if (now.at < now.text.size()) return false;
    if (now.order.mode == Mode::Record || now.has_ended) now.stop(End::Refused);
    return true;
}

inline bool parse_integer(const std::string &text, Wide &value) {
    const size_t sign = !text.empty() && text[0] == '-';
    const size_t most_digits = 20;
    if (text.size() == sign || text.size() > sign + most_digits) return false;
    value = 0;
    for (size_t index = sign; index < text.size(); index++) {
        if (text[index] < '0' || text[index] > '9') return false;
        value = value * 10 + (text[index] - '0');
    }
    if (sign) value = -value;
    return true;
}

// One read at a site, from its start to its entry in the report.
struct Read {
    Run &now = run();
    Site &site;
    const size_t start = now.at;
    const Given *given = site.reads < site.given.size() ? &site.given[site.reads] : nullptr;
    Dice dice{mix(mix(site.style.seed, now.order.salt), site.reads)};

    Read(int line, const char *name, Kind kind) : site(now.site_at(line, name, kind)) {
        site.last_read = ++now.reads;
        if (site.list != now.history.list) {
            site.list = now.history.list;
            site.place = 0;
        }
        if (given || now.order.mode == Mode::Record) return;
        if (site.key == now.order.loop_key) count_round();
        if (!now.is_ending) given = given_again();
    }

    void count_round() {
        if (site.reads >= now.order.rounds || is_short_of_room()) now.is_ending = true;
        // An ending may take a few values, and after that it is the wrong one.
        const Word longest_ending = 8;
        if (site.reads > now.order.rounds + longest_ending) now.stop(End::TooLong);
    }

    // Sites with equally many given values take the same place, so a row stays whole.
    const Given *given_again() const {
        if (site.style.tail == Tail::Fresh || site.given.empty()) return nullptr;
        const Word turn = site.style.tail == Tail::Cycle ? site.reads : mix(now.order.salt, site.reads);
        return &site.given[turn % site.given.size()];
    }

    long long number_of_fill() {
        Word number = 0;
        for (int shift = 0; shift < 64; shift += 8) number |= Word(site.next_of_fill()) << shift;
        return (long long)number;
    }

    bool is_given() const { return given && given->is_set; }

    // Then every count takes its least value, so that counts within counts come to an end.
    bool is_short_of_room() const { return now.text.size() > now.order.most_bytes / 2; }

    // The last value of the linked site, or -1.
    Wide linked() const {
        const Site *other = site.style.link ? now.find(site.style.link) : nullptr;
        return other ? other->last : -1;
    }

    void note_range(Range range) {
        site.least_low = site.reads == 0 ? range.low : lesser(site.least_low, range.low);
        site.greatest_high = site.reads == 0 ? range.high : greater(site.greatest_high, range.high);
    }

    Wide choose(Range range) {
        if (range.low > range.high) now.stop(End::Refused);
        Wide value = 0;
        if (site.style.cap) {
            if (site.is_count && range.low > site.style.cap) now.stop(End::Refused);
            range.high = range.nearest(site.style.cap);
        }
        if (is_given() && parse_integer(given->text, value)) return range.nearest(value);
        if (now.is_ending) return range.nearest(parse_integer(now.order.ending, value) ? value : 0);
        if (site.is_count && site.reads > 0 && is_short_of_room()) return range.nearest(1);
        if (linked() >= 0) range.high = range.nearest(linked());
        if (!site.fill.empty()) return range.nearest(number_of_fill());
        if (given && !given->is_set) {
            const Range part = window(site.style, range);
            return dice.one_in(2) ? scattered(range, dice) : dice.between(part.low, part.high);
        }
        return range.nearest(draw_number(site, range, now.history, dice));
    }

    std::string draw_text(const Pattern &pattern) {
        const Wide cap = site.reads > 0 && is_short_of_room() ? 1 : site.style.cap ? site.style.cap : UNBOUNDED;
        // A pattern of banrye's own bounds itself, and stands for the form of one value.
        const bool is_bounded_form = &pattern == &site.preferred && longest_repeat(pattern.root) < UNBOUNDED;
        const Wide length_cap = is_bounded_form ? UNBOUNDED : linked() >= 0 && site.style.cap ? site.style.cap : cap;
        TextDraw draw(site, now.history, dice, length_cap, linked(), now.order.most_bytes + 1);
        draw.add(pattern.root);
        return draw.text;
    }

    std::string choose_text() {
        if (is_given()) {
            // Where a count has fallen, a text that is too long loses its end.
            const size_t end = match_end(site.pattern.root, given->text, 0);
            if (end != NO_MATCH) return given->text.substr(0, end);
        }
        if (now.is_ending && site.pattern.matches(now.order.ending)) return now.order.ending;
        if (!site.style.pattern.empty()) {
            site.preferred.set(site.style.pattern);
            const std::string text = draw_text(site.preferred);
            const bool is_split = site.kind == Kind::Token && text.find(' ') != std::string::npos;
            if (!is_split && site.pattern.matches(text)) return text;
        }
        return draw_text(site.pattern);
    }

    std::string take_until(const char *separators) {
        now.at = size_t(lesser(now.text.find_first_of(separators, start), now.text.size()));
        return now.text.substr(start, now.at - start);
    }

    void finish(Word amount, Range range) {
        now.list_choice(site, start, range.low, range.high);
        site.note_in_list(amount, range.low, range.high);
        site.reads++;
        site.place++;
        site.amount += amount;
        now.amount += amount;
        if (greater(now.amount, now.at) > now.order.most_bytes) now.stop(End::TooLong);
    }
};

const char *const BLANKS = " \t\r\n";

inline Wide read_integer(Wide low, Wide high, const char *name, int line) {
    Read read(line, name, Kind::Integer);
    Site &site = read.site;
    History &history = read.now.history;
    read.note_range({low, high});
    if (must_draw()) read.now.text += decimal(read.choose({low, high}));
    Wide value = 0;
    if (!parse_integer(read.take_until(BLANKS), value) || value < low || value > high) read.now.stop(End::Refused);
    site.last = history.previous = value;
    history.previous_range = high - low + 1;
    if (site.is_count) {
        history.count_before_last = history.list == 0 ? value : history.last_count;
        history.last_count = value;
        site.list = ++history.list;
        history.edges = history.pairs_tried = 0;
    }
    read.finish(1, {low, high});
    return value;
}

inline double read_decimal(double low, double high, int least_places, int most_places, const char *name, int line) {
    Read read(line, name, Kind::Decimal);
    if (must_draw()) {
        const double given = read.is_given() && !read.given->text.empty() ? std::atof(read.given->text.c_str()) : NAN;
        if (given >= low && given <= high) {
            read.now.text += read.given->text;
        } else {
            // With nine digits before the point and six after it, a double holds every value exactly enough.
            const double greatest = 1e9;
            const Wide usual_places = low > 0 && low < 1 ? 6 : read.site.style.seed % 7;
            const int places = int(within(usual_places, least_places, most_places));
            const int drawn_places = int(lesser(places, 6));
            double scale = 1;
            for (int place = 0; place < drawn_places; place++) scale *= 10;
            const Range units{(long long)std::ceil(std::fmin(std::fmax(low, -greatest), greatest) * scale),
                              (long long)std::floor(std::fmax(std::fmin(high, greatest), -greatest) * scale)};
            char digits[64];
            std::snprintf(digits, sizeof digits, "%.*f", drawn_places, double(read.choose(units)) / scale);
            read.now.text += digits + std::string(size_t(places - drawn_places), '0');
        }
    }
    const double value = std::atof(read.take_until(BLANKS).c_str());
    read.finish(1, {0, 0});
    return value;
}

inline void read_exactly(char wanted) {
    Run &now = run();
    if (must_draw()) now.text += wanted;
    if (now.text[now.at++] != wanted) now.stop(End::Refused);
    // A loop may read nothing but line ends.
    if (now.at > now.order.most_bytes) now.stop(End::TooLong);
}

inline std::string read_text(Kind kind, const std::string &pattern, const char *name, int line) {
    Read read(line, name, kind);
    Site &site = read.site;
    site.pattern.set(pattern);
    read.note_range({0, longest_repeat(site.pattern.root)});
    if (must_draw()) read.now.text += read.choose_text();
    if (kind == Kind::Letter && read.start == read.now.text.size()) read.now.stop(End::Refused);
    const std::string text = kind == Kind::Letter ? read.now.text.substr(read.now.at++, 1)
                                                  : read.take_until(kind == Kind::Line ? "\n" : BLANKS);
    read.now.last_text = &site;
    site.last = Wide(text.size());
    read.finish(Word(greater(text.size(), 1)), {0, 0});
    if (!site.pattern.matches(text) || (kind == Kind::Token && text.empty())) read.now.stop(End::Refused);
    if (kind == Kind::Line) read_exactly('\n');
    return text;
}

// Whether the input, or else the line, ends here. The choice is listed as an empty text, and its range is the answer.
inline bool is_at_end(bool of_input, int line) {
    Run &now = run();
    if (now.has_ended) return true;
    Read read(line, "", Kind::Question);
    const Style &style = read.site.style;
    bool ends;
    if (now.order.mode == Mode::Record || now.at < now.text.size()) {
        ends = of_input ? now.at == now.text.size() : now.text[now.at] == '\n';
    } else if (read.is_given()) {
        ends = read.given->text == "1";
    } else {
        Dice fixed{mix(style.seed, of_input ? 0 : now.history.list)};
        const Range all{1, greater(style.cap, 1)};
        const Wide rounds = style.anchor == Anchor::High ? all.high : fixed.between(all.low, all.high);
        const bool may_end = style.shape != Shape::Other && (!of_input || now.text.empty() || now.text.back() == '\n');
        const Word asked = of_input ? read.site.reads : Word(read.site.last);
        ends = may_end && (asked >= rounds || read.is_short_of_room() || style.shape == Shape::Least);
    }
    read.site.last = ends ? 0 : read.site.last + 1;
    now.has_ended = ends && of_input;
    read.finish(1, {ends, ends});
    return ends;
}

inline void read_end() {
    Run &now = run();
    if (now.at < now.text.size()) now.stop(End::Refused);
    now.has_ended = true;
}

}  // namespace banrye
