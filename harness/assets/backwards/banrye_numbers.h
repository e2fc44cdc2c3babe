// Draws one integer in a site's style.
#pragma once
#include "banrye_site.h"

namespace banrye {

struct Range {
    Wide low, high;
    Word last() const { return Word(high - low); }
    Wide nearest(Wide value) const { return within(value, low, high); }
};

// The part of a range that a style draws from.
inline Range window(const Style &style, Range range) {
    const Wide centre =
        style.anchor == Anchor::Low ? range.low : style.anchor == Anchor::High ? range.high : range.nearest(0);
    return {range.nearest(centre - style.width), range.nearest(centre + style.width)};
}

// Every number of digits is as likely as any other.
inline Wide scattered(Range range, Dice &dice) {
    const int bits = 64 - __builtin_clzll(range.last() | 1);
    const Wide reach = Wide(1) << int(dice.between(0, bits));
    const Wide centre = range.nearest(0);
    return dice.between(range.nearest(centre - reach), range.nearest(centre + reach));
}

// In a random tree, a path, a star, a binary tree or a deep tree on 0, 1, 2 and so on.
inline Word parent_of(Word vertex, Word seed) {
    const Word random = mix(seed, vertex);
    switch (seed % 8) {
        case 0: return vertex - 1;
        case 1: return 0;
        case 2: return (vertex - 1) / 2;
        case 3: return vertex - 1 - random % Word(lesser(vertex, 3));
        default: return random % vertex;
    }
}

// Gives the ends of edges in turn: first a spanning tree's, then every other pair once.
inline Wide edge_end(const Style &style, Range range, History &history, Dice &dice) {
    history.has_other_end = !history.has_other_end;
    if (!history.has_other_end) return history.other_end;
    // More vertices than any input has, and few enough for a pair to fit in a word.
    const Word vertices = Word(lesser(range.last(), 1 << 30)) + 1;
    const Word seed = mix(style.seed, history.list);
    Word upper = ++history.edges;
    Word lower = parent_of(upper, seed);
    while (upper >= vertices || (history.edges >= vertices && (lower >= upper || lower == parent_of(upper, seed)))) {
        if (history.pairs_tried >= vertices * vertices) {
            history.other_end = dice.between(range.low, range.high);
            return dice.between(range.low, range.high);
        }
        const Word pair = shuffled(history.pairs_tried++, vertices * vertices - 1, seed);
        lower = pair / vertices;
        upper = pair % vertices;
    }
    if (style.shape == Shape::Edge) {
        lower = shuffled(lower, vertices - 1, seed);
        upper = shuffled(upper, vertices - 1, seed);
    }
    const bool is_turned = style.shape == Shape::Edge ? dice.one_in(2) : style.anchor == Anchor::High;
    history.other_end = range.low + (is_turned ? lower : upper);
    return range.low + (is_turned ? upper : lower);
}

// How far the next value of a sorted list is from its start, with room left for the rest.
inline Wide sorted_distance(const Site &site, Wide so_far, Range part, Wide least_step, const History &history, Dice &dice) {
    const Wide left = greater(history.last_count - site.place, 1);
    const Wide start = site.place == 0 ? 0 : so_far + least_step;
    const Wide room = greater(Wide(part.last()) - start - least_step * (left - 1), 0);
    const Wide stride = 2 * room / (left + 1);
    return start + (stride > 0 ? dice.between(0, stride) : Wide(dice.between(0, left) < room));
}

// The result may lie outside the range, where the shape has no value left.
inline Wide draw_number(const Site &site, Range range, History &history, Dice &dice) {
    const Style &style = site.style;
    const Range part = window(style, range);
    Dice fixed{style.seed};
    switch (style.shape) {
        case Shape::Least: return range.nearest(0);
        case Shape::Greatest: return part.high;
        case Shape::Scattered: return scattered(part, dice);
        case Shape::Equal: return fixed.between(part.low, part.high);
        case Shape::Ends: return dice.one_in(2) ? part.low : part.high;
        case Shape::Skewed: return (dice.one_in(5) ? dice : fixed).between(part.low, part.high);
        case Shape::Rising:
        case Shape::StrictlyRising:
            return part.low + sorted_distance(site, site.last - part.low, part, style.shape != Shape::Rising, history, dice);
        case Shape::Falling:
        case Shape::StrictlyFalling:
            return part.high - sorted_distance(site, part.high - site.last, part, style.shape != Shape::Falling, history, dice);
        case Shape::Distinct: {
            const Range wide = part.last() < history.last_count ? range : part;
            return wide.low + shuffled(site.reads, wide.last(), style.seed);
        }
        case Shape::Serial: return range.nearest(style.seed % 3) + site.place;
        case Shape::Parent: return range.nearest(style.seed / 8 % 2) + parent_of(site.place + 1, style.seed);
        case Shape::Above: return dice.between(history.previous + 1, range.nearest(history.previous + 1 + style.width));
        case Shape::Below: return dice.between(range.nearest(history.previous - 1 - style.width), history.previous - 1);
        case Shape::Other: {
            const Range wide = part.last() == 0 ? range : part;
            const Wide value = dice.between(wide.low, wide.high - 1);
            return value + (value >= history.previous);
        }
        case Shape::Row: return range.low + shuffled(Word(site.reads / history.previous_range), range.last(), style.seed);
        case Shape::Edge:
        case Shape::OrderedEdge: return edge_end(style, range, history, dice);
        case Shape::Share: return greater(range.nearest(1), range.high / greater(history.last_count, 1));
        default: return dice.between(part.low, part.high);
    }
}

}  // namespace banrye
