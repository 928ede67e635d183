//! Finding the rows of a matrix in JSON or source code, whatever declares or wraps it.

use super::{
    prose,
    sheet::Sheet,
    split::Split,
    symbols::{Symbol, TextLegend},
    tokens::{CLOSERS, Kind, OPENERS, Token, Tokens},
};
use crate::level::{
    error::{TextError, offset, quoted},
    limits::{MOST_CELLS, check_line_count, first_lines},
};

/// Far deeper than any matrix is wrapped.
const MOST_DEPTH: usize = 32;
const TWO_BOARDS: &str = "a second list starts here, and only one can be the board";

/// The text from the line on which a list opens, if only titles and comments come before that.
pub(super) fn find_code<'a>(text: &'a str, legend: &TextLegend) -> Option<&'a str> {
    if OPENERS.iter().any(|&bracket| legend.claims(bracket)) {
        return None;
    }
    let mut in_comment = false;
    for line in first_lines(text) {
        let opens_comment = line.trim_start().starts_with("/*");
        if in_comment || opens_comment {
            in_comment = !line.contains("*/");
            if in_comment || line.trim_end().ends_with("*/") {
                continue;
            }
        }
        if prose::is_blank(line, legend) || prose::is_comment(line, legend) {
            continue;
        }
        if opens_list(line, legend) {
            return Some(&text[offset(text, line)..]);
        }
        if !prose::is_words(line, legend) && !line.contains('=') && line.trim() != "---" {
            return None;
        }
    }
    None
}

/// Whether `line` starts a list, and is not a title with a remark in brackets.
fn opens_list(line: &str, legend: &TextLegend) -> bool {
    let Some(first) = line.find(OPENERS) else { return false };
    let before = line[..first].trim();
    let inside = line[first + 1..].trim_start();
    let nests = line.match_indices(OPENERS).any(|(index, _)| {
        let after = line[index + 1..].trim_start();
        after.starts_with(OPENERS) || after.starts_with(['"', '\'']) || after.starts_with("vec!")
    });
    let starts_line = matches!(before, "" | "-");
    if !starts_line && !prose::is_words(line, legend) && !line.contains('=') {
        // A row with a stray bracket.
        return false;
    }
    nests
        || line.matches(OPENERS).count() > line.matches(CLOSERS).count()
        || line.split_once('=').is_some_and(|(_, value)| value.contains(OPENERS))
        || (starts_line && (inside.contains(',') || !prose::is_words(inside, legend)))
}

pub(super) fn read<'a>(code: &'a str, legend: &'a TextLegend) -> Result<Sheet<'a>, TextError<'a>> {
    let Candidates { matrix, lone_lists } = scan(code, legend)?;
    let rows = match (matrix, &lone_lists[..]) {
        (Some(rows), _) => rows,
        (None, &[list]) => {
            let sheet = read_flat(list, legend)?;
            let is_line = sheet.rows.len() == 1 || sheet.usual_width() == 1;
            if is_line && sheet.split == Split::Items && code.contains("width") {
                return Err(TextError::new(
                    list,
                    "a width is not applied: write a list for each row",
                ));
            }
            return Ok(sheet);
        }
        (None, &[_, second, ..]) => return Err(TextError::new(second, TWO_BOARDS)),
        (None, []) => Vec::new(),
    };
    // Such as `[["S.#"], ["..T"]]`.
    let lone_string = |row: &&'a str| strings(row).filter(|all| all.len() == 1).map(|all| all[0]);
    match rows.iter().map(lone_string).collect::<Option<Vec<_>>>() {
        Some(strings) => Sheet::of_strings(&strings, legend),
        None => Sheet::of_items(&rows, legend),
    }
}

/// A list with no lists in it: of strings, or of cells with `;` or a line end after each row.
fn read_flat<'a>(list: &'a str, legend: &'a TextLegend) -> Result<Sheet<'a>, TextError<'a>> {
    if let Some(strings) = strings(list) {
        return Sheet::of_strings(&strings, legend);
    }
    check_line_count(list)?;
    let rows = list.lines().flat_map(|line| {
        let end = Tokens::new(line).last().map_or(0, |last| {
            offset(line, last.text) + last.text.len() + usize::from(last.kind == Kind::Quoted)
        });
        line[..end].split(';')
    });
    let rows = rows.filter(|row| Tokens::new(row).next().is_some()).take(MOST_CELLS + 1);
    Sheet::of_items(&rows.collect::<Vec<_>>(), legend)
}

/// The items of `list`, if all are strings and they are not plainly single cells.
fn strings(list: &str) -> Option<Vec<&str>> {
    let items = Tokens::new(list).filter(|token| token.kind == Kind::Quoted || token.text != ",");
    let strings = items.map(|token| (token.kind == Kind::Quoted).then_some(token.text));
    let strings: Vec<_> = strings.take(MOST_CELLS + 1).collect::<Option<_>>()?;
    strings.iter().any(|string| string.chars().nth(1).is_some()).then_some(strings)
}

/// The lists that could be the board, each as the text between its brackets.
#[derive(Default)]
struct Candidates<'a> {
    /// The rows of the list of lists.
    matrix: Option<Vec<&'a str>>,
    /// The first two lists that are no row of another.
    lone_lists: Vec<&'a str>,
}

/// A pair of brackets that is still open.
#[derive(Default)]
struct Group<'a> {
    opener: &'a str,
    role: Role,
    has_groups: bool,
    rows: Vec<&'a str>,
    /// The first cell that lies between its rows, and not in one.
    loose_cell: Option<&'a str>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Item,
    /// It follows `=` or `:`.
    Value,
    /// Part of a declaration, such as `grid[4][6]`.
    Size,
}

fn scan<'a>(code: &'a str, legend: &TextLegend) -> Result<Candidates<'a>, TextError<'a>> {
    let mut found = Candidates::default();
    let (mut group, mut outer) = (Group::default(), Vec::new());
    let mut previous = Token { kind: Kind::Mark, text: "," };
    let mut closed_role = Role::Item;
    for token in Tokens::new(code) {
        match token.kind {
            Kind::Open if outer.len() == MOST_DEPTH => {
                return Err(TextError::new(token.text, "the brackets are nested too deeply"));
            }
            Kind::Open => {
                let role = role(code, token, previous, closed_role);
                let inner = Group { opener: token.text, role, ..Group::default() };
                group.has_groups = true;
                outer.push(std::mem::replace(&mut group, inner));
            }
            Kind::Close => {
                let matches =
                    |(open, close)| group.opener.starts_with(open) && token.text.starts_with(close);
                let is_pair = OPENERS.into_iter().zip(CLOSERS).any(matches);
                let Some(parent) = outer.pop().filter(|_| is_pair) else {
                    return Err(TextError::new(
                        token.text,
                        format!("{} closes nothing", quoted(token.text)),
                    ));
                };
                let closed = std::mem::replace(&mut group, parent);
                let inside = &code[offset(code, closed.opener) + 1..offset(code, token.text)];
                closed_role = closed.role;
                found.close(closed, inside, &mut group)?;
            }
            Kind::Word | Kind::Quoted if group.loose_cell.is_none() && previous.text != "=" => {
                let is_cell = token.text != "-" && legend.cell(token.text) != Symbol::Unknown;
                let is_among_rows = !outer.is_empty() || !group.rows.is_empty();
                let is_string = token.kind == Kind::Quoted && !outer.is_empty();
                group.loose_cell = ((is_cell && is_among_rows) || is_string).then_some(token.text);
            }
            _ => {}
        }
        previous = token;
    }
    if !outer.is_empty() {
        return Err(TextError::new(
            group.opener,
            format!("{} is never closed", quoted(group.opener)),
        ));
    }
    // Lists at the top level are taken for rows only if the file has no list of lists.
    if found.matrix.is_none() {
        found.add_rows(group)?;
    }
    Ok(found)
}

fn role(code: &str, opener: Token, previous: Token, closed_role: Role) -> Role {
    let before = &code[..offset(code, opener.text)];
    let follows_name = previous.kind == Kind::Word
        && before.ends_with(|last: char| last.is_alphanumeric() || last == '_');
    let follows_size = previous.kind == Kind::Close && closed_role == Role::Size;
    let is_empty = code[before.len()..].starts_with("[]") && previous.text != ",";
    if opener.text == "["
        && (follows_name || follows_size || (is_empty && previous.kind != Kind::Open))
    {
        Role::Size
    } else if previous.kind == Kind::Mark && matches!(previous.text, "=" | ":") {
        Role::Value
    } else {
        Role::Item
    }
}

/// Whether `inside` is that of a Rust array type, such as `[u8; 6]`.
fn is_array_type(inside: &str) -> bool {
    inside.split_once(';').is_some_and(|(item, _)| {
        let item = item.trim();
        matches!(item, "bool" | "char" | "&str" | "usize")
            || item.strip_prefix(['u', 'i', 'f']).is_some_and(|bits| bits.parse::<u8>().is_ok())
    })
}

impl<'a> Candidates<'a> {
    fn close(
        &mut self,
        group: Group<'a>,
        inside: &'a str,
        parent: &mut Group<'a>,
    ) -> Result<(), TextError<'a>> {
        let is_call = group.opener == "(" && inside.is_empty();
        if group.role == Role::Size || is_call || (!group.has_groups && is_array_type(inside)) {
            return Ok(());
        }
        if group.has_groups {
            return self.add_rows(group);
        }
        if group.role == Role::Value {
            self.add_lone_list(inside);
        } else if parent.rows.len() == MOST_CELLS {
            return Err(TextError::board_too_large(group.opener));
        } else {
            parent.rows.push(inside);
        }
        Ok(())
    }

    fn add_rows(&mut self, group: Group<'a>) -> Result<(), TextError<'a>> {
        match (&group.rows[..], group.loose_cell) {
            ([], _) => {}
            (_, Some(cell)) => {
                return Err(TextError::new(cell, format!("{} is in no row", quoted(cell))));
            }
            // Round brackets, or none, only wrap a list: `array([0, 1])`.
            (&[only], _) if matches!(group.opener, "" | "(") => self.add_lone_list(only),
            (&[first, ..], _) if self.matrix.is_some() => {
                return Err(TextError::new(first, TWO_BOARDS));
            }
            _ => self.matrix = Some(group.rows),
        }
        Ok(())
    }

    fn add_lone_list(&mut self, inside: &'a str) {
        if self.lone_lists.len() < 2 && Split::Items.cells(inside).next().is_some() {
            self.lone_lists.push(inside);
        }
    }
}
