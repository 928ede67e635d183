//! Walking the elements of an XML file, with errors that know their place.

use std::str::FromStr;

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

use crate::level::error::{TextError, abridged, quoted};

/// Far deeper than groups of layers are nested, and too shallow to exhaust the stack.
const MOST_DEPTH: usize = 64;

pub(super) type Parsed<'a, T> = Result<T, TextError<'a>>;

pub(super) struct Xml<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    /// How many elements are open.
    depth: usize,
}

pub(super) struct Element<'a> {
    start: BytesStart<'a>,
    /// The file from its start on.
    at: &'a str,
    depth: usize,
    /// The text in it that has been passed so far.
    pub(super) content: String,
}

impl<'a> Xml<'a> {
    /// The file and its outermost element.
    pub(super) fn open(text: &'a str) -> Parsed<'a, (Self, Element<'a>)> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut xml = Self { text, reader, depth: 0 };
        let mut file =
            Element { start: BytesStart::new(""), at: text, depth: 0, content: String::new() };
        let root = xml.next_in(&mut file)?;
        Ok((xml, root.ok_or_else(|| TextError::new(text, "the file has no element"))?))
    }

    /// The next child of `parent`, past whatever is left of the one before.
    pub(super) fn next_in(&mut self, parent: &mut Element) -> Parsed<'a, Option<Element<'a>>> {
        while self.depth >= parent.depth {
            let at = self.text_from(self.reader.buffer_position());
            let event = self.reader.read_event().map_err(|error| {
                TextError::new(
                    self.text_from(self.reader.error_position()),
                    abridged(error.to_string()),
                )
            })?;
            match event {
                Event::Start(_) if self.depth == MOST_DEPTH => {
                    return Err(TextError::new(at, "the elements are nested too deeply"));
                }
                Event::Start(start) => {
                    self.depth += 1;
                    if self.depth == parent.depth + 1 {
                        return Ok(Some(Element {
                            start,
                            at,
                            depth: self.depth,
                            content: String::new(),
                        }));
                    }
                }
                Event::End(_) => self.depth = self.depth.saturating_sub(1),
                Event::Text(text) if self.depth == parent.depth => {
                    parent.content += &String::from_utf8_lossy(&text)
                }
                Event::CData(text) if self.depth == parent.depth => {
                    parent.content += &String::from_utf8_lossy(&text)
                }
                Event::Eof => return Err(TextError::after(self.text, "the file ends too early")),
                _ => {}
            }
        }
        Ok(None)
    }

    fn text_from(&self, position: u64) -> &'a str {
        &self.text[self.text.floor_char_boundary(position as usize)..]
    }
}

impl<'a> Element<'a> {
    pub(super) fn name(&self) -> &str {
        str::from_utf8(self.start.name().into_inner()).unwrap_or_default()
    }

    pub(super) fn error(&self, cause: impl Into<String>) -> TextError<'a> {
        TextError::new(self.at, cause)
    }

    /// The attribute `key`, if it is there.
    pub(super) fn optional<T: FromStr>(&self, key: &str) -> Parsed<'a, Option<T>> {
        let broken = |cause: String| self.error(abridged(cause));
        let Some(attribute) =
            self.start.try_get_attribute(key).map_err(|error| broken(error.to_string()))?
        else {
            return Ok(None);
        };
        let text = attribute
            .normalized_value(XmlVersion::Implicit1_0)
            .map_err(|error| broken(error.to_string()))?;
        let cause =
            || format!("the {key} of this {} cannot be {}", quoted(self.name()), quoted(&text));
        text.parse().map(Some).map_err(|_| self.error(cause()))
    }

    /// The attribute `key`, or else zero or nothing.
    pub(super) fn get<T: FromStr + Default>(&self, key: &str) -> Parsed<'a, T> {
        self.optional(key).map(Option::unwrap_or_default)
    }
}
