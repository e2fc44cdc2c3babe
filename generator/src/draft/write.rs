//! Writes a sketch and its rules as the lines of a description.

use std::collections::BTreeSet;

use super::layout::{Count, FieldId, Item, Rounds, Shape};
use super::sketch::{Edges, Kind, Rule, Side, Sketch};
use super::term::Term;

use super::values::{self, Written, fixed_word};

/// Comments start in one column, unless a line is longer than this.
const WIDEST_ALIGNED: usize = 56;

struct Line {
    text: String,
    guesses: Vec<String>,
}

struct Writer<'a> {
    sketch: &'a Sketch,
    rules: &'a [Rule],
    /// The guesses among the rules, each with its field.
    reasons: &'a [(FieldId, String)],
    lines: Vec<Line>,
}

pub(super) fn description(sketch: &Sketch, rules: &[Rule], reasons: &[(FieldId, String)]) -> String {
    let mut writer = Writer { sketch, rules, reasons, lines: Vec::new() };
    writer.items(&sketch.layout.items, 0);
    let widths =
        writer.lines.iter().filter(|line| !line.guesses.is_empty()).map(|line| line.text.chars().count());
    let width = widths.filter(|&width| width <= WIDEST_ALIGNED).max().unwrap_or(0);
    let with_comment = |line: &Line| match &line.guesses[..] {
        [] => format!("{}\n", line.text),
        guesses => format!("{:width$}  # guess: {}\n", line.text, guesses.join("; ")),
    };
    writer.lines.iter().map(with_comment).collect()
}

/// The graph of which a field is an end.
pub(super) fn edges_at(rules: &[Rule], id: FieldId) -> Option<&Edges> {
    rules.iter().find_map(|rule| match rule {
        Rule::Graph(edges, _) if edges.end == id || edges.end + 1 == id => Some(edges),
        _ => None,
    })
}

/// Whether a rule is about the ends of a graph's edges, and says more than `graph` can.
pub(super) fn is_lost(rule: &Rule, rules: &[Rule]) -> bool {
    let is_end = |&id: &FieldId| edges_at(rules, id).is_some();
    match rule {
        Rule::Bound(id, side, bound) => edges_at(rules, *id).is_some_and(|edges| match side {
            Side::Low => {
                *bound != Term::Number(edges.first_vertex) && gap_between_ends(rule, edges).is_none()
            }
            Side::High => *bound != Term::Value(edges.vertices).plus(edges.first_vertex - 1),
        }),
        Rule::Differ(first, second) => is_end(first) != is_end(second),
        Rule::DistinctRounds(ids) => {
            ids.iter().any(is_end) && ids.iter().filter(|id| is_end(id)).count() != 2
        }
        Rule::Require(_, ids) => ids.iter().any(is_end),
        Rule::Values(id, _) | Rule::Option(id, _) => is_end(id),
        _ => false,
    }
}

/// 1 for the rule `u < v`, and 0 for `u <= v`.
fn gap_between_ends(rule: &Rule, edges: &Edges) -> Option<i128> {
    let is_rule =
        |&gap: &i128| *rule == Rule::Bound(edges.end + 1, Side::Low, Term::Value(edges.end).plus(gap));
    [0, 1].into_iter().find(is_rule)
}

impl Writer<'_> {
    fn push(&mut self, depth: usize, text: &str, guesses: Vec<String>) {
        self.lines.push(Line { text: format!("{}{text}", "  ".repeat(depth)), guesses });
    }

    fn items(&mut self, items: &[Item], depth: usize) {
        for item in items {
            match item {
                Item::Line(fields) => self.line("", fields, Vec::new(), depth),
                Item::Either(lines) => {
                    for (index, fields) in lines.iter().enumerate() {
                        let guesses =
                            (index == 0).then(|| "only the kinds of line that the samples show".to_owned());
                        self.line(
                            if index == 0 { "either " } else { "or " },
                            fields,
                            Vec::from_iter(guesses),
                            depth,
                        );
                    }
                }
                Item::Repeat(rounds, body) => self.repeat(rounds, body, depth),
            }
        }
    }

    fn repeat(&mut self, rounds: &Rounds, body: &[Item], depth: usize) {
        let first = body[0].first_field();
        let (least, most) =
            self.sketch.observed.rounds.get(&(first, depth)).copied().unwrap_or_default().ends();
        let (mut head, guess) = match rounds {
            Rounds::Counted(count) => {
                let is_guess = count.constant().is_some() && first >= self.sketch.first_inferred;
                (self.sketch.layout.show(count), is_guess.then_some("the number of lines is the samples'"))
            }
            Rounds::ToEnd => (
                format!("{least}..{most}"),
                Some("rounds to the end of the input, as many as in the samples"),
            ),
            Rounds::Until(words) => {
                let words: Vec<String> = words.iter().map(|word| fixed_word(word)).collect();
                (
                    format!("{least}..{most} until {}", words.join(" ")),
                    Some("rounds up to this last line, as many as in the samples"),
                )
            }
        };
        let guesses = Vec::from_iter(guess.map(str::to_owned));
        let [Item::Line(fields)] = body else {
            self.push(depth, &format!("repeat {head}"), guesses);
            return self.items(body, depth + 1);
        };
        if let (Some(edges), Rounds::Counted(count)) = (edges_at(self.rules, first), rounds) {
            return self.graph(edges, count, fields, depth);
        }
        if self.rules.contains(&Rule::DistinctRounds(fields.clone())) {
            head += " distinct";
        } else if let ([id], Rounds::Counted(count)) = (&fields[..], rounds)
            && let Some(grid) = self.grid(*id, count)
        {
            let guesses = self.guesses(fields, &[(*id, &grid)], guesses);
            self.push(depth, &format!("{}: {}", grid.name, grid.values), guesses);
            return self.conditions(fields, false, depth);
        }
        self.line(&format!("repeat {head}: "), fields, guesses, depth);
    }

    /// Strings of one length, a line for each, are a grid.
    fn grid(&self, id: FieldId, rows: &Count) -> Option<Written> {
        let mut written = values::write(self.sketch, self.rules, id);
        let (name, width) = written.name.split_once('[')?;
        let is_about_row = |rule: &Rule| matches!(rule, Rule::Require(text, ids) if ids.contains(&id) && !text.contains("]["));
        let is_required = self.rules.iter().any(is_about_row);
        let is_grid = self.sketch.kinds[id] == Kind::Text
            && *self.sketch.shape(id) == Shape::Single
            && !width.contains("..");
        written.name = format!("{name}[{}][{width}", self.sketch.layout.show(rows));
        (is_grid && !is_required && !written.values.contains(" matching")).then_some(written)
    }

    fn graph(&mut self, edges: &Edges, count: &Count, fields: &[FieldId], depth: usize) {
        let ends = &fields[..2];
        let mut options: BTreeSet<&str> = BTreeSet::new();
        for rule in self.rules {
            options.extend(match rule {
                Rule::Graph(own, option) if own == edges => Some(*option),
                Rule::DistinctRounds(ids) if ends.iter().all(|end| ids.contains(end)) => Some("simple"),
                Rule::Differ(first, second) if [*first, *second] == ends => Some("loopless"),
                _ => None,
            });
            if let Some(gap) = gap_between_ends(rule, edges) {
                options.insert("sorted");
                options.extend((gap == 1).then_some("loopless"));
            }
        }
        if options.contains("simple") {
            options.remove("loopless");
        }
        let (vertices, count) = (self.sketch.layout.name(edges.vertices), self.sketch.layout.show(count));
        let mut head = match options.contains("tree") {
            true if options.contains("sorted") => format!("tree({vertices}) sorted"),
            true => format!("tree({vertices})"),
            false => {
                format!("graph({vertices}, {count}) {}", Vec::from_iter(options.into_iter().rev()).join(" "))
            }
        };
        if edges.first_vertex == 0 {
            head += " from 0";
        }
        if fields.len() > 2 {
            head += ", ";
        }
        let guesses = self.guesses(ends, &[], Vec::new());
        self.line(&head, &fields[2..], guesses, depth);
    }

    fn line(&mut self, head: &str, fields: &[FieldId], guesses: Vec<String>, depth: usize) {
        let (mut parts, mut written) = (Vec::new(), Vec::new());
        for &id in fields {
            match self.sketch.shape(id) {
                Shape::Fixed(word) => parts.push(fixed_word(word)),
                _ => written.push((id, values::write(self.sketch, self.rules, id))),
            }
        }
        // Names share a range only if no length names one of them, and no option could be taken to be about them all.
        let share = |(_, one): &(FieldId, Written), (_, next): &(FieldId, Written)| {
            one.values == next.values && !one.name.contains('[') && !next.name.contains('[')
        };
        for group in written.chunk_by(share) {
            let names: Vec<&str> = group.iter().map(|(_, field)| field.name.as_str()).collect();
            parts.push(format!("{}: {}", names.join(" "), group[0].1.values));
        }
        let guesses =
            self.guesses(fields, &Vec::from_iter(written.iter().map(|(id, field)| (*id, field))), guesses);
        self.push(depth, &format!("{head}{}", parts.join(", ")), guesses);
        self.conditions(fields, head.ends_with(" distinct: "), depth);
    }

    fn guesses(
        &self,
        fields: &[FieldId],
        written: &[(FieldId, &Written)],
        mut guesses: Vec<String>,
    ) -> Vec<String> {
        guesses.extend(
            self.reasons.iter().filter(|(id, _)| fields.contains(id)).map(|(_, reason)| reason.clone()),
        );
        let open: Vec<_> = written.iter().filter(|(_, field)| !field.guessed.is_empty()).collect();
        let of_group = |group: &[&(FieldId, &Written)]| {
            let names: Vec<String> = group.iter().map(|(id, _)| self.sketch.layout.name(*id)).collect();
            format!("{} of {}", group[0].1.guessed.join(" and "), names.join(", "))
        };
        let groups: Vec<String> =
            open.chunk_by(|one, next| one.1.guessed == next.1.guessed).map(of_group).collect();
        if !groups.is_empty() {
            guesses.push(format!("{} from the samples", groups.join(", ")));
        }
        guesses
    }

    /// The `require` lines whose last field is among these.
    fn conditions(&mut self, fields: &[FieldId], is_distinct: bool, depth: usize) {
        let name = |id: &FieldId| self.sketch.layout.name(*id);
        let mut texts: Vec<String> = Vec::new();
        for rule in self.rules.iter().filter(|rule| !is_lost(rule, self.rules)) {
            let (text, ids) = match rule {
                Rule::Differ(first, second) => {
                    (format!("{} != {}", name(first), name(second)), vec![*first, *second])
                }
                Rule::DistinctRounds(ids) if !(is_distinct && ids == fields) => (
                    format!("distinct({})", ids.iter().map(name).collect::<Vec<String>>().join(", ")),
                    ids.clone(),
                ),
                Rule::Require(text, ids) => (text.clone(), ids.clone()),
                _ => continue,
            };
            let has_end = ids.iter().any(|&id| edges_at(self.rules, id).is_some());
            if ids.iter().max().is_some_and(|last| fields.contains(last))
                && !has_end
                && !texts.contains(&text)
            {
                texts.push(text);
            }
        }
        for text in texts {
            self.push(depth, &format!("require {text}"), Vec::new());
        }
    }
}
