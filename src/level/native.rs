//! The native format: RON, with its version first and its rows as strings.

mod color;
mod layout;
mod load;
mod obstacles;
mod point;
mod schema;
mod store;

use ron::{Options, extensions::Extensions};

pub(super) use layout::FileLayout;

use super::{Level, LevelError, error::TextError};

/// How files are read and written, so that they need no `Some(…)` and no attribute to say so.
fn options() -> Options {
    Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

pub(super) fn recognizes(text: &str) -> bool {
    // A title such as `Level (size: 4)` starts the same way, but its file does not end so.
    first_field(text).is_some_and(|field| field.name == "version" || text.trim_end().ends_with(')'))
}

pub(super) fn read(text: &str) -> Result<Level, LevelError> {
    // The version is read first and by hand, because a newer file may not parse at all.
    let version = stated_version(text).map_err(|error| error.locate_in(text))?;
    if version > Level::FORMAT_VERSION.into() {
        return Err(LevelError::NewerVersion { version });
    }
    load::from_ron(text)
}

struct FirstField<'a> {
    name: &'a str,
    /// The text from its value on.
    rest: &'a str,
}

fn first_field(text: &str) -> Option<FirstField<'_>> {
    let text = skip_comments(text);
    let body = skip_comments(text.strip_prefix("Level").unwrap_or(text)).strip_prefix('(')?;
    let body = skip_comments(body);
    let (name, rest) = body.split_at(body.find(|mark: char| !mark.is_ascii_alphabetic())?);
    Some(FirstField { name, rest: skip_comments(skip_comments(rest).strip_prefix(':')?) })
}

fn stated_version(text: &str) -> Result<u64, TextError<'_>> {
    let field = first_field(text).unwrap_or(FirstField { name: text, rest: text });
    if field.name != "version" {
        return Err(TextError::new(field.name, "a native level starts with its `version`"));
    }
    let digits = field.rest.split(|mark: char| !mark.is_ascii_digit()).next().unwrap_or_default();
    let version = digits.parse().ok().filter(|&version| version > 0);
    version.ok_or_else(|| TextError::new(field.rest, "the version is a whole number from 1"))
}

/// Skips white space, comments and attributes.
fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.as_bytes() {
            [b'/', b'/', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            [b'#', b'!', b'[', ..] => "]",
            _ => return text,
        };
        let Some((_, rest)) = text.split_once(end) else { return text };
        text = rest;
    }
}

/// The first of `uses` that brings the number of distinct field names past the limit.
fn first_field_too_many<'a, T>(mut uses: impl Iterator<Item = (Option<&'a str>, T)>) -> Option<T> {
    let mut names = std::collections::BTreeSet::new();
    uses.find_map(|(name, user)| {
        names.extend(name);
        (names.len() > Level::MAX_FIELDS).then_some(user)
    })
}

fn too_many_fields() -> String {
    format!("a level may name at most {} fields", Level::MAX_FIELDS)
}
