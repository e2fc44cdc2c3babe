// Draws one text that a pattern matches, in a site's style.
#pragma once
#include "banrye_numbers.h"

namespace banrye {

class TextDraw {
    Site &site;
    const History &history;
    Dice &dice;
    // The greatest length of a repeat, unless the pattern asks for more.
    const Wide cap;
    // The length that the whole text should have, or -1.
    const Wide wanted_length;
    const Word most_length;

    Word times(const Piece &piece) {
        if (piece.least == piece.most) return piece.least;
        const Style &style = site.style;
        const Wide low = greater(piece.least, piece.most > 1 && text.empty());
        const Range range{low, within(cap, low, piece.most)};
        if (wanted_length >= 0 && piece.most > 1) return Word(range.nearest(wanted_length - Wide(text.size())));
        if (style.shape == Shape::Least) return Word(low);
        if (style.anchor == Anchor::High && piece.most > 1) return Word(range.high);
        return Word(style.anchor == Anchor::Low ? scattered(range, dice) : dice.between(range.low, range.high));
    }

    // Takes out the letters that are to stand only once in a list of texts, such as a maze's start and goal.
    std::string take_marks(std::string &letters) const {
        std::string marks, rest;
        const bool marks_are_alphabetic = site.style.seed % 2 == 0;
        for (const char letter : letters) {
            const bool is_alphabetic = (letter | 32) >= 'a' && (letter | 32) <= 'z';
            const bool is_mark = marks_are_alphabetic ? is_alphabetic : mix(site.style.seed, Word(letter)) % 2 == 0;
            (is_mark ? marks : rest) += letter;
        }
        if (rest.empty()) return "";
        letters = rest;
        return marks;
    }

    void place_marks(const std::string &marks, size_t start) {
        const Word length = text.size() - start;
        if (length == 0) return;
        const bool is_grid = site.style.seed / 2 % 4 != 0;
        const Word rows = is_grid ? Word(greater(lesser(history.last_count, history.count_before_last), 1)) : 1;
        for (Word mark = 0; mark < marks.size(); mark++) {
            const Word cell = shuffled(mark, rows * length - 1, mix(site.style.seed, history.list));
            if (cell / length == site.place) text[start + cell % length] = marks[mark];
        }
    }

    // The first two letters open and close, and every one that opens is closed.
    void add_nested(const std::string &letters, Word length) {
        for (Word left = length, depth = 0; left > 0; left--) {
            const bool opens = depth == 0 || (depth + 1 < left && dice.one_in(2));
            depth = opens ? depth + 1 : depth - 1;
            text += letters[opens ? 0 : 1];
        }
    }

    size_t letter_index(Word place, Word length, Word count, Word all) {
        const Word seed = site.style.seed;
        switch (site.style.shape) {
            case Shape::Least: return 0;
            case Shape::Equal: return seed % all;
            case Shape::Skewed: return dice.one_in(8) ? dice.next() % all : seed % all;
            case Shape::Ends: return dice.one_in(2) ? 0 : all - 1;
            case Shape::Rising: return place * count / length;
            case Shape::Falling: return count - 1 - place * count / length;
            case Shape::Serial: return place % count;
            case Shape::Distinct: return shuffled(place, all - 1, mix(seed, site.reads));
            default: return (count < all && seed % 3 == 0 ? seed / 3 + dice.next() % count : dice.next() % count) % all;
        }
    }

    // A letter of the fill that may not stand here leaves the drawn one.
    void refill(const std::string &letters, size_t start) {
        for (size_t place = start; place < text.size(); place++) {
            const char letter = char(site.next_of_fill());
            if (letters.find(letter) != std::string::npos) text[place] = letter;
        }
    }

    void add_letters(const Piece &piece, Word length) {
        std::string letters = piece.letters;
        if (site.kind == Kind::Token && letters.find(' ') != std::string::npos) letters.erase(letters.find(' '), 1);
        if (letters.empty()) return;
        if (site.style.shape == Shape::Nested && letters.size() > 1) {
            return add_nested(letters, length > piece.least && wanted_length < 0 ? length / 2 * 2 : length);
        }
        const std::string marks = site.style.shape == Shape::Marked ? take_marks(letters) : "";
        const Word count = Word(lesser(site.style.width, letters.size() - 1)) + 1;
        const size_t start = text.size();
        for (Word place = 0; place < length; place++) text += letters[letter_index(place, length, count, letters.size())];
        if (!site.fill.empty() && letters.size() > 1) refill(letters, start);
        place_marks(marks, start);
    }

public:
    std::string text;

    TextDraw(Site &site, const History &history, Dice &dice, Wide cap, Wide wanted_length, Word most_length)
        : site(site), history(history), dice(dice), cap(cap), wanted_length(wanted_length), most_length(most_length) {}

    void add(const Piece &piece) {
        const Word repeats = Word(lesser(times(piece), most_length));
        if (piece.branches.empty()) return add_letters(piece, repeats);
        for (Word round = 0; round < repeats && text.size() < most_length; round++) {
            const Shape shape = site.style.shape;
            const Word choice = shape == Shape::Least ? 0 : shape == Shape::Equal ? site.style.seed : dice.next();
            for (const Piece &part : piece.branches[choice % piece.branches.size()]) add(part);
        }
    }
};

// The greatest length of a repeat whose length varies.
inline Word longest_repeat(const Piece &piece) {
    Word longest = piece.least < piece.most ? piece.most : 0;
    for (const std::vector<Piece> &branch : piece.branches) {
        for (const Piece &part : branch) longest = Word(greater(longest, longest_repeat(part)));
    }
    return longest;
}

}  // namespace banrye
