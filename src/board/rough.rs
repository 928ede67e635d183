//! Terrains that are rougher than any built-in one. A map may have any cost, and there are too few ids
//! to set one aside for each, so the board says what they cost.

use std::sync::OnceLock;

use super::Terrain;

type CostTable = [u8; Terrain::COUNT];

#[derive(Default)]
pub(super) struct RoughCosts {
    pub(super) costs: Vec<(Terrain, u8)>,
    tables: OnceLock<Box<Table>>,
}

/// The costs of a movement, with and without these. It is a list that only grows, so that they can be lent.
struct Table {
    plain: CostTable,
    priced: CostTable,
    next: OnceLock<Box<Table>>,
}

impl RoughCosts {
    pub(super) fn new(costs: Vec<(Terrain, u8)>) -> Self {
        Self { costs, tables: OnceLock::new() }
    }

    /// `plain`, with these costs for the terrains that it leaves at 1. A movement that has changed what
    /// the roughest built-in terrain costs, as one of a uniform cost has, is left as it is.
    pub(super) fn add_to<'a>(&'a self, plain: &'a CostTable) -> &'a CostTable {
        const ROUGHEST: u8 = 9;
        if plain[Terrain::rough(ROUGHEST).index()] != ROUGHEST {
            return plain;
        }

        let price = || {
            let mut priced = *plain;
            for &(terrain, cost) in
                self.costs.iter().filter(|(terrain, _)| plain[terrain.index()] == 1)
            {
                priced[terrain.index()] = cost.max(1);
            }
            Box::new(Table { plain: *plain, priced, next: OnceLock::new() })
        };
        let mut table = self.tables.get_or_init(price);
        while table.plain != *plain {
            table = table.next.get_or_init(price);
        }
        &table.priced
    }
}
