//! Reading any kind of file with wall and floor the other way round.
//!
//! The file is read as usual, and its board is then turned over. The legend is turned over beforehand,
//! so that it still has the last word.

use super::{FileContents, Legend, Level, Meaning};
use crate::board::Terrain;

fn opposite(terrain: Terrain) -> Terrain {
    match terrain {
        Terrain::FLOOR => Terrain::WALL,
        Terrain::WALL => Terrain::FLOOR,
        other => other,
    }
}

impl Meaning {
    fn inverted(self) -> Self {
        if let Self::Terrain(terrain) = self { Self::Terrain(opposite(terrain)) } else { self }
    }
}

impl Legend {
    pub(super) fn inverted(&self) -> Self {
        let entries = self.entries();
        entries.fold(Self::default(), |legend, (key, meaning)| {
            legend.with(key.clone(), meaning.inverted())
        })
    }
}

impl FileContents {
    pub(super) fn invert(&mut self) {
        self.items.iter_mut().for_each(|item| item.meaning = item.meaning.map(Meaning::inverted));
    }
}

impl Level {
    pub(super) fn invert(&mut self) {
        for tile in self.board.tiles() {
            self.board.set(tile, opposite(self.board.terrain(tile).unwrap_or_default()));
        }

        // A cell that stands for one of these has floor under it, whichever way the rest is read.
        let starts = self.starts.iter().map(|start| start.tile());
        let goals = self.goals.iter().map(|goal| goal.tile());
        for tile in starts.chain(goals).chain(self.obstacles.iter().map(|obstacle| obstacle.tile()))
        {
            if self.board.is_wall(tile) {
                self.board.set(tile, Terrain::FLOOR);
            }
        }

        for note in self.reading.notes.iter_mut().filter(|note| note.cell().is_some()) {
            note.text.insert_str(0, "before inverting, ");
        }
    }
}
