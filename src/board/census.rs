use super::Terrain;

/// How many tiles have each terrain.
#[derive(Clone)]
pub(super) struct Census {
    counts: Box<[u32; Terrain::COUNT]>,
    /// A bit for each count above 0, so that listing the few in use is quick.
    in_use: [u64; Terrain::COUNT / 64],
}

impl Default for Census {
    fn default() -> Self {
        Self { counts: Box::new([0; _]), in_use: [0; _] }
    }
}

impl Census {
    /// Of `rows` of terrain ids.
    pub(super) fn of<'a>(rows: impl Iterator<Item = &'a [u8]>) -> Self {
        const RUN: usize = 8;
        let mut counts = [0; Terrain::COUNT];
        for row in rows {
            // Most tiles are as their neighbours are, and counting those one by one waits on one counter.
            let (runs, rest) = row.as_chunks::<RUN>();
            for run in runs {
                if *run == [run[0]; RUN] {
                    counts[usize::from(run[0])] += RUN as i32;
                } else {
                    run.iter().for_each(|&id| counts[usize::from(id)] += 1);
                }
            }
            rest.iter().for_each(|&id| counts[usize::from(id)] += 1);
        }

        let mut census = Self::default();
        Terrain::all().for_each(|terrain| census.add(terrain, counts[terrain.index()]));
        census
    }

    #[inline]
    pub(super) fn add(&mut self, terrain: Terrain, tiles: i32) {
        let (index, count) = (terrain.index(), &mut self.counts[terrain.index()]);
        *count = count.wrapping_add_signed(tiles);
        let word = &mut self.in_use[index / 64];
        *word = *word & !(1 << (index % 64)) | u64::from(*count > 0) << (index % 64);
    }

    pub(super) fn in_use(&self) -> impl Iterator<Item = Terrain> + use<> {
        self.in_use.into_iter().enumerate().flat_map(|(word, mut bits)| {
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| bits.trailing_zeros())?;
                bits &= bits - 1;
                Some(Terrain::new(64 * word as u8 + bit as u8))
            })
        })
    }
}
