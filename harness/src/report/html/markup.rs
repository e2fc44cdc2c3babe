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

pub(super) fn table(heads: impl IntoIterator<Item = String>, rows: impl IntoIterator<Item = Html>) -> Html {
    let heads = tag("tr", heads.into_iter().map(|head| tag("th", head)).collect::<Html>());
    let rows: Html = rows.into_iter().map(|cells| tag("tr", cells)).collect();
    classed("div", "wide", tag("table", [tag("thead", heads), tag("tbody", rows)]))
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
