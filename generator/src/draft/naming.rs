//! Gives the fields of an inferred layout the statement's names, by their order, or else plain ones.

use super::layout::{FieldId, Item, Layout, Shape};
use super::seen::{Observed, Seen};
use super::statement::{Fact, Mention, Name, Statement};
use super::term::{Relation, Term};

/// What speaks for a name, in the units of a layout's cost.
mod merit {
    pub(super) const NAME: i64 = 3;
    pub(super) const AS_COUNT: i64 = 5;
    pub(super) const AS_LIST: i64 = 3;
    pub(super) const WITHIN_BOUNDS: i64 = 1;
    /// A plain name for a whole list is likelier to be that of something else.
    pub(super) const PLAIN_FOR_LIST: i64 = -2;
}

/// Returns how well the names fit.
pub(super) fn from_prose(layout: &mut Layout, observed: &Observed, statement: &Statement) -> i64 {
    let of_queries = merit::NAME * name_queries(layout, statement);
    let is_taken =
        |mention: &&Mention| layout.fields.iter().any(|field| field.name.base == mention.name.base);
    let mentions: Vec<&Mention> =
        statement.mentions.iter().filter(|mention| !is_taken(mention)).take(100).collect();
    let places = layout.places();
    let fields: Vec<FieldId> =
        (0..layout.fields.len()).filter(|&id| needs_name(layout, id) && !places[id].is_branch).collect();
    let merit = |id: FieldId, mention: &Mention| {
        let (field, seen) = (&layout.fields[id], &observed.fields[id]);
        let has_many = field.shape.is_list() || !places[id].within.is_empty();
        let may_be_width =
            observed.fields[id + 1..].iter().any(|later| later.word_lengths.ends().1 == seen.whole_ends().1);
        let role = match (mention.counts, mention.name.is_general()) {
            (true, _) if layout.is_count(id) => merit::AS_COUNT,
            (true, _) if !may_be_width || field.shape.is_list() => return None,
            (_, true) if field.shape.is_list() => merit::AS_LIST,
            (_, true) if !has_many && !seen.has_text => return None,
            (false, false) if field.shape.is_list() => merit::PLAIN_FOR_LIST,
            _ => 0,
        };
        Some(merit::NAME + role + within_bounds(&mention.name, seen, statement)?)
    };
    // The best merit of the fields from one on with the mentions from one on, and the mention that the field takes.
    let mut best = vec![vec![(0, None); mentions.len() + 1]; fields.len() + 1];
    for (row, &id) in fields.iter().enumerate().rev() {
        for (column, mention) in mentions.iter().enumerate().rev() {
            let taken = merit(id, mention).map(|merit| (merit + best[row + 1][column + 1].0, Some(column)));
            let passed = [best[row][column + 1], (best[row + 1][column].0, None)];
            best[row][column] =
                passed.into_iter().chain(taken).max_by_key(|&(merit, _)| merit).unwrap_or_default();
        }
    }
    let mut column = 0;
    for (row, &id) in fields.iter().enumerate() {
        if let Some(taken) = best[row][column].1 {
            let name = &mentions[taken].name;
            layout.fields[id].name = Name::new(&name.base, if name.is_general() { "" } else { &name.index });
            column = taken + 1;
        }
    }
    best[0][0].0 + of_queries
}

fn needs_name(layout: &Layout, id: FieldId) -> bool {
    layout.fields[id].name.base.is_empty() && !matches!(layout.fields[id].shape, Shape::Fixed(_))
}

/// Nothing, if the samples break a bound that the statement sets for this name.
fn within_bounds(name: &Name, seen: &Seen, statement: &Statement) -> Option<i64> {
    let (least, most) = seen.whole_ends();
    let is_named = |term: &Term<Name>| matches!(term, Term::Value(other) if other.base == name.base && (other.index == name.index || other.is_general()));
    let mut merit = 0;
    for fact in statement.sentences.iter().flat_map(|sentence| &sentence.facts) {
        let Fact::Holds(any) = fact else { continue };
        let [comparison] = &any[..] else { continue };
        let holds = match (comparison.left.constant(), comparison.relation, comparison.right.constant()) {
            (Some(low), Relation::AtMost | Relation::Less, _) if is_named(&comparison.right) => low <= least,
            (_, Relation::AtMost | Relation::Less, Some(high)) if is_named(&comparison.left) => most <= high,
            _ => continue,
        };
        if !holds || seen.has_text {
            return None;
        }
        merit = merit::WITHIN_BOUNDS;
    }
    Some(merit)
}

/// Returns how many fields it has named.
fn name_queries(layout: &mut Layout, statement: &Statement) -> i64 {
    let mut named = 0;
    let bodies = layout.repeats().into_iter().flat_map(|(_, _, body)| body);
    let lines: Vec<Vec<FieldId>> = bodies
        .flat_map(|item| if let Item::Either(lines) = item { lines.clone() } else { Vec::new() })
        .collect();
    for line in lines {
        let Shape::Fixed(word) = &layout.fields[line[0]].shape else { continue };
        for (&id, name) in
            line[1..].iter().zip(statement.names_after(word, line.len() - 1).unwrap_or_default())
        {
            layout.fields[id].name = name;
            named += 1;
        }
    }
    named
}

/// Names the rest, and renames a field whose name is taken. No new name is one that the statement uses.
pub(super) fn fill(layout: &mut Layout, observed: &Observed, statement: &Statement) {
    let places = layout.places();
    for id in 0..layout.fields.len() {
        let clashes = |other: FieldId| {
            layout.name(other) == layout.name(id)
                && !(places[other].is_branch && places[other].line != places[id].line)
        };
        if matches!(layout.fields[id].shape, Shape::Fixed(_))
            || !needs_name(layout, id) && !(0..id).any(clashes)
        {
            continue;
        }
        let letters = match layout.fields[id].shape {
            _ if id == 0 && layout.has_tests() => "t",
            _ if layout.is_count(id) => "nmqk",
            _ if observed.fields[id].has_text => "stw",
            Shape::Single if places[id].within.is_empty() => "kxyzuvw",
            Shape::Single => "xyzuvw",
            _ => "abc",
        };
        let is_free = |name: &String| {
            !(0..layout.fields.len()).any(|other| layout.name(other) == *name)
                && !statement.mentions.iter().any(|mention| mention.name.base == *name)
        };
        let numbered = (2..).map(|number| format!("{}{number}", &letters[..1]));
        let name = letters.chars().chain('a'..='h').map(String::from).chain(numbered).find(is_free);
        layout.fields[id].name = Name::new(&name.unwrap_or_default(), "");
    }
}
