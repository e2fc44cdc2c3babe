// A site is one place in the validator that reads. This is what a run remembers of each, and of them all.
#pragma once
#include "banrye_pattern.h"

namespace banrye {

// The letters are those of the report.
enum class Kind : char { Integer = 'I', Decimal = 'D', Token = 'T', Line = 'L', Letter = 'C', Question = 'Q' };

// The reads of one site between two counts.
struct List {
    Word reads, amount;
    Wide low, high;
};

struct Site : SiteOrder {
    Kind kind = Kind::Integer;
    Word reads = 0;
    // Its numbers, or the characters of its texts.
    Word amount = 0;
    // When it was last read, in reads of all sites.
    Word last_read = 0;
    // Its reads since the last count of another site, where a new list is taken to start.
    Word place = 0;
    Word list = 0;
    Wide last = 0;
    // Of its values, or of its repeats of varying length.
    Wide least_low = 0, greatest_high = 0;
    Pattern pattern, preferred;
    // A pattern that the validator has tried on one of its texts.
    std::string hint;
    std::vector<List> lists;
    // How many bytes of `fill` are used.
    size_t filled = 0;

    unsigned char next_of_fill() {
        if (filled == fill.size()) filled = 0;
        return fill[filled++];
    }

    void note_in_list(Word amount, Wide low, Wide high) {
        // Later lists are noted as part of the last, which keeps a report short.
        const size_t most_lists = 256;
        if (lists.empty() || (place == 0 && lists.size() < most_lists)) lists.push_back({0, 0, low, high});
        List &open = lists.back();
        open = {open.reads + 1, open.amount + amount, lesser(open.low, low), greater(open.high, high)};
    }

    // What most of its texts' letters are drawn from.
    std::string letters() const {
        const Piece *widest = widest_class((preferred.source.empty() ? pattern : preferred).root);
        return widest ? widest->letters : "";
    }
};

// What the next value may depend on.
struct History {
    // The last integer, and how many values its range had.
    Wide previous = 0, previous_range = 1;
    Wide last_count = 1, count_before_last = 1;
    // Rises with each count.
    Word list = 0;
    // The second end of an edge, from the moment that the first is drawn.
    bool has_other_end = false;
    Wide other_end = 0;
    Word edges = 0, pairs_tried = 0;
};

}  // namespace banrye
