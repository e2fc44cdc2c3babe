//! The only way to make markup, so that nothing from a program, a file or a journal can become any.

use std::fmt;

use crate::model::show;

#[derive(Default)]
pub(super) struct Html(String);

impl fmt::Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<T: IntoIterator<Item = Html>>(parts: T) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

impl From<&str> for Html {
    fn from(words: &str) -> Self {
        text(words)
    }
}

impl From<String> for Html {
    fn from(words: String) -> Self {
        text(&words)
    }
}

impl<const N: usize> From<[Html; N]> for Html {
    fn from(parts: [Html; N]) -> Self {
        parts.into_iter().collect()
    }
}

/// Safe between tags and inside a quoted attribute.
pub(super) fn text(words: &str) -> Html {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    let visible = show::escaped(words.as_bytes());
    Html(entities.iter().fold(visible, |text, (character, entity)| text.replace(*character, entity)))
}

pub(super) fn element(
    tag: &'static str,
    attributes: &[(&'static str, &str)],
    inner: impl Into<Html>,
) -> Html {
    let attributes: String =
        attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", text(value))).collect();
    // A parser drops one line end after `<pre>`, which must not be the content's own.
    let spare = if tag == "pre" { "\n" } else { "" };
    Html(format!("<{tag}{attributes}>{spare}{}</{tag}>", inner.into()))
}

pub(super) fn tag(tag: &'static str, inner: impl Into<Html>) -> Html {
    element(tag, &[], inner)
}

pub(super) fn classed(tag: &'static str, class: &str, inner: impl Into<Html>) -> Html {
    element(tag, &[("class", class)], inner)
}

/// Data for the page's script. Without a `<` nothing in it can end the element.
pub(super) fn data(json: &serde_json::Value) -> Html {
    let json = json.to_string().replace('<', "\\u003c");
    element("script", &[("type", "application/json")], Html(json))
}

/// Labels, each with its value.
pub(super) fn fields<'a>(fields: impl IntoIterator<Item = (&'a str, Html)>) -> Html {
    let pairs = fields.into_iter().flat_map(|(label, value)| [tag("dt", label), tag("dd", value)]);
    tag("dl", pairs.collect::<Html>())
}

/// To the element of this page that has the `id`.
pub(super) fn link(id: &str, inner: impl Into<Html>) -> Html {
    element("a", &[("href", &format!("#{id}"))], inner)
}

/// Text that may have to be scrolled, and so can be reached by keyboard.
pub(super) fn preformatted(inner: impl Into<Html>) -> Html {
    element("pre", &[("tabindex", "0")], inner)
}

/// A box for what may be wider than the screen. `about` names it to those who cannot see it.
pub(super) fn scrolling(about: &str, inner: Html) -> Html {
    element("div", &[("class", "wide"), ("tabindex", "0"), ("role", "group"), ("aria-label", about)], inner)
}

fn table_of(
    class: &str,
    heads: impl IntoIterator<Item = String>,
    rows: impl IntoIterator<Item = Html>,
) -> Html {
    let heads = tag("tr", heads.into_iter().map(|head| tag("th", head)).collect::<Html>());
    let rows: Html = rows.into_iter().map(|cells| tag("tr", cells)).collect();
    classed("table", class, [tag("thead", heads), tag("tbody", rows)])
}

/// Of numbers. It scrolls sideways, and its first column stays in view.
pub(super) fn table(
    about: &str,
    heads: impl IntoIterator<Item = String>,
    rows: impl IntoIterator<Item = Html>,
) -> Html {
    scrolling(about, table_of("numbers", heads, rows))
}

/// Of words. On a narrow screen each row becomes a list, with the heads as its labels.
pub(super) fn stacking_table<const N: usize>(
    heads: [&str; N],
    rows: impl Iterator<Item = [Html; N]>,
) -> Html {
    let cell = |(head, cell): (&str, Html)| element("td", &[("data-head", head)], cell);
    let rows = rows.map(|cells| heads.into_iter().zip(cells).map(cell).collect());
    table_of("stacking", heads.map(str::to_owned), rows)
}

#[cfg(test)]
mod tests {
    use super::{data, element};

    #[test]
    fn nothing_given_becomes_markup() {
        let made = element("p", &[("title", "\"><b>")], "</p>&\x1b").to_string();
        assert_eq!(made, r#"<p title="&quot;&gt;&lt;b&gt;">&lt;/p&gt;&amp;\x1b</p>"#);
        assert_eq!(data(&"</script><!--".into()).to_string().matches('<').count(), 2);
    }
}
