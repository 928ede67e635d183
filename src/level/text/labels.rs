//! The row and column numbers that data frames and spreadsheets print round a table.

use super::{
    sheet::{Row, Sheet, is_floor},
    split::Split,
    symbols::Symbol,
};
use crate::level::error::TextError;

/// The fewest numbers counting upward that are taken for labels. Fewer could well be tiles.
const MIN_LABELS: usize = 4;
const LABEL: &str = "and the numbers that count up to it were taken for labels, and left out";

/// Removes a first row and a first column that only count the others.
pub(super) fn remove(sheet: &mut Sheet, has_title: bool) {
    let [head, body @ ..] = &sheet.rows[..] else { return };
    if sheet.split == Split::Characters || body.is_empty() {
        return;
    }
    // Costs may count upward too, so numbers are labels only beside a board with no costs.
    let is_plain = |rows: &[Row]| {
        let inner = || rows.iter().flat_map(|row| filled(row).iter().skip(1).copied());
        inner().any(is_floor) && !inner().any(|symbol| matches!(symbol, Symbol::Number(2..)))
    };
    let first_cells = |rows: &[Row]| -> Vec<Symbol> {
        rows.iter().map(|row| filled(row).first().copied().unwrap_or(Symbol::Blank)).collect()
    };

    let names = filled(head);
    let has_corner = body.iter().all(|row| filled(row).len() == names.len() + 1);
    let drops_column = if counts_up(names) && has_corner && counts_up(&first_cells(body)) {
        sheet.rows.remove(0);
        true
    } else {
        if counts_up(names) && names.len() >= MIN_LABELS && is_plain(body) {
            let head = sheet.rows.remove(0);
            sheet.doubts.push(TextError::about_cell(sheet.cell(&head, head.extent() - 1), LABEL));
        }
        let enough = if has_title { MIN_LABELS - 1 } else { MIN_LABELS };
        let counts = sheet.rows.len() >= enough
            && counts_up(&first_cells(&sheet.rows))
            && is_plain(&sheet.rows);
        if let Some(last) = sheet.rows.last().filter(|_| counts) {
            sheet
                .doubts
                .push(TextError::about_cell(sheet.cell(last, last.leading_blanks()), LABEL));
        }
        counts
    };
    if drops_column {
        sheet.rows.iter_mut().for_each(|row| row.skip(row.leading_blanks() + 1));
    }
}

fn filled<'r>(row: &'r Row) -> &'r [Symbol] {
    row.symbols.get(row.leading_blanks()..row.extent()).unwrap_or_default()
}

/// Whether `symbols` are 0, 1, 2… or 1, 2, 3…
fn counts_up(symbols: &[Symbol]) -> bool {
    let Some(&Symbol::Number(first @ (0 | 1))) = symbols.first() else { return false };
    symbols.len() > 1 && symbols.iter().zip(first..).all(|(&symbol, n)| symbol == Symbol::Number(n))
}
