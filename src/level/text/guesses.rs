//! Which of the standard meanings are only guesses in a given file.

use super::{census::CellKind, meaning::Dialect, sheet::is_floor, symbols::Symbol};
use crate::{board::Terrain, level::error::TextError};

/// More goals than this of one letter are as likely trees, enemies or grass.
const MOST_LIKELY_GOALS: usize = 8;

/// A doubt for each kind of cell that could well mean something else.
///
/// # Errors
/// For a cell whose standard meaning is not even likely.
pub(super) fn doubts<'a>(
    kinds: &[CellKind<'a>],
    dialect: Dialect,
) -> Result<Vec<TextError<'a>>, TextError<'a>> {
    let has = |wanted: &dyn Fn(&CellKind) -> bool| kinds.iter().any(wanted);
    let standard = || kinds.iter().filter(|kind| !kind.is_claimed);
    let is_line = |kind: &CellKind| matches!(kind.text, "+" | "-" | "|") && !kind.is_claimed;
    let has_floor = has(&|kind| is_floor(kind.symbol) || kind.symbol == Symbol::Blank);
    let has_blocks = has(&|kind| kind.text == "#" || kind.text == "█");
    let has_corners = has(&|kind| is_line(kind) && kind.text != "-");
    let is_drawn = standard().any(|kind| matches!(kind.symbol, Symbol::Terrain(_)));
    let has_bits = dialect.has_bits || has(&|kind| kind.symbol == Symbol::Number(1));
    let costs = || standard().filter(|kind| matches!(kind.symbol, Symbol::Number(2..)));
    let is_numbering = costs().count() > 1 && costs().all(|kind| kind.count == 1);
    let is_wall = |kind: &CellKind| dialect.resolve(kind.symbol) == Symbol::Terrain(Terrain::WALL);
    // Whoever says that 1 is floor may well take 0 for the wall.
    let is_wall_unsaid =
        !has(&is_wall) && has(&|kind| kind.text == "1" && kind.is_claimed && is_floor(kind.symbol));
    let is_goal = |kind: &&CellKind| dialect.resolve(kind.symbol) == Symbol::Goal;
    let has_own_goal = kinds.iter().filter(is_goal).any(|kind| kind.is_claimed);
    let first_goal = standard().find(is_goal).map_or("", |kind| kind.text);

    let mut doubts = Vec::new();
    for kind in standard() {
        let reading = match (kind.symbol, dialect.resolve(kind.symbol)) {
            _ if kind.text == "-" && !has_floor => {
                return Err(TextError::about_cell(kind.text, "could be floor or a wall"));
            }
            _ if is_line(kind) && (has_blocks || (kind.text == "-" && !has_corners)) => {
                "a wall".into()
            }
            (Symbol::Number(1), Symbol::Terrain(terrain)) if is_drawn || !dialect.has_bits => {
                if terrain == Terrain::WALL { "a wall" } else { "floor" }.into()
            }
            (Symbol::Number(0), _) if is_wall_unsaid => "floor".into(),
            (Symbol::Number(cost @ 2..), _) if has_bits || is_numbering || !is_drawn => {
                format!("ground that costs {cost}")
            }
            (_, Symbol::Goal)
                if has_own_goal
                    || kind.count > MOST_LIKELY_GOALS
                    || !kind.text.eq_ignore_ascii_case(first_goal) =>
            {
                "a goal".into()
            }
            _ => continue,
        };
        doubts.push(TextError::about_cell(kind.text, &format!("was read as {reading}")));
    }
    Ok(doubts)
}
