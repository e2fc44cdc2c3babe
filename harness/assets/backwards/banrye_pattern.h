// Parses and matches the small regular expressions of validators: classes, groups, `|` and repeats.
#pragma once
#include <cstdlib>
#include <cstring>

#include "banrye_order.h"

namespace banrye {

const Word UNBOUNDED = 1ULL << 31;

// A class of characters or a group, and how often it repeats.
struct Piece {
    bool allows[256] = {};
    // What is drawn from: for a negated class, only what is printable.
    std::string letters;
    // A group's alternatives, each a sequence of pieces.
    std::vector<std::vector<Piece>> branches;
    Word least = 1, most = 1;
};

class PatternParser {
    std::string text;
    size_t at = 0;

    bool takes(char wanted) { return at < text.size() && text[at] == wanted && ++at; }

    unsigned char letter() {
        if (at + 1 < text.size()) takes('\\');
        return at < text.size() ? text[at++] : 0;
    }

    Word number() {
        Word value = 0;
        while (at < text.size() && text[at] >= '0' && text[at] <= '9') value = value * 10 + Word(text[at++] - '0');
        return value;
    }

    void read_class(Piece &piece) {
        const bool is_negated = takes('^');
        while (at < text.size() && !takes(']')) {
            const int first = letter();
            const bool is_range = at + 1 < text.size() && text[at + 1] != ']' && takes('-');
            const int last = is_range ? letter() : first;
            for (int code = first; code <= last; code++) {
                if (!piece.allows[code]) piece.letters += char(code);
                piece.allows[code] = true;
            }
        }
        if (!is_negated) return;
        piece.letters.clear();
        for (bool &allows : piece.allows) allows = !allows;
        // From `a` on and around, so that the plainest text is of letters.
        const int printable = '~' - '!' + 1;
        for (int step = 0; step < printable; step++) {
            const int code = '!' + ('a' - '!' + step) % printable;
            if (piece.allows[code]) piece.letters += char(code);
        }
    }

    void read_repeat(Piece &piece) {
        if (takes('{')) {
            piece.least = number();
            piece.most = takes(',') ? number() : piece.least;
            if (piece.most < piece.least) piece.most = UNBOUNDED;
            takes('}');
        } else if (takes('?')) {
            piece.least = 0;
        } else if (takes('+')) {
            piece.most = UNBOUNDED;
        } else if (takes('*')) {
            piece.least = 0;
            piece.most = UNBOUNDED;
        }
    }

public:
    // A space counts only after a backslash.
    explicit PatternParser(const std::string &source) {
        for (size_t index = 0; index < source.size(); index++) {
            if (source[index] == ' ') continue;
            text += source[index];
            if (source[index] == '\\' && index + 1 < source.size()) text += source[++index];
        }
    }

    Piece group() {
        Piece whole;
        whole.branches.emplace_back();
        while (at < text.size() && !takes(')')) {
            if (takes('|')) {
                whole.branches.emplace_back();
                continue;
            }
            Piece piece;
            if (takes('(')) {
                piece = group();
            } else if (takes('[')) {
                read_class(piece);
            } else {
                const unsigned char only = letter();
                piece.allows[only] = true;
                piece.letters += char(only);
            }
            read_repeat(piece);
            whole.branches.back().push_back(piece);
        }
        return whole;
    }
};

const size_t NO_MATCH = size_t(-1);

// Where the longest match from `at` ends. Repeats are greedy and give nothing back.
inline size_t match_end(const Piece &piece, const std::string &text, size_t at) {
    Word times = 0;
    for (; times < piece.most; times++) {
        size_t end = at < text.size() && piece.allows[(unsigned char)text[at]] ? at + 1 : NO_MATCH;
        for (const std::vector<Piece> &branch : piece.branches) {
            size_t reached = at;
            for (const Piece &part : branch) {
                if (reached != NO_MATCH) reached = match_end(part, text, reached);
            }
            if (reached != NO_MATCH && (end == NO_MATCH || reached > end)) end = reached;
        }
        if (end == NO_MATCH) break;
        if (end == at) return at;
        at = end;
    }
    return times >= piece.least ? at : NO_MATCH;
}

// The class that may repeat most often, and of those the one with most letters.
inline const Piece *widest_class(const Piece &piece) {
    const Piece *widest = piece.letters.size() > 1 ? &piece : nullptr;
    for (const std::vector<Piece> &branch : piece.branches) {
        for (const Piece &part : branch) {
            const Piece *other = widest_class(part);
            if (!other) continue;
            const bool is_wider = !widest || other->most > widest->most ||
                                  (other->most == widest->most && other->letters.size() > widest->letters.size());
            if (is_wider) widest = other;
        }
    }
    return widest;
}

struct Pattern {
    std::string source;
    Piece root;

    void set(const std::string &text) {
        if (text == source && !root.branches.empty()) return;
        source = text;
        root = PatternParser(text).group();
    }

    bool matches(const std::string &text) const { return match_end(root, text, 0) == text.size(); }
};

}  // namespace banrye
