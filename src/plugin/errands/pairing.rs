//! Pairing agents with jobs, from the nearest pair, in about one search for each pair.
//!
//! Either each agent seeks jobs, or each job seeks agents. A seeker lists those that are nearest to it and
//! a few more, and searches again only if others take them all.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::prelude::*;

use super::searching::Allowance;
use crate::{
    board::grid::Cell,
    field::{
        distance::{FAR, STRAIGHT, Units},
        flood::Effort,
        ground::Ground,
        search::{self, Direction},
        store::Distances,
    },
    plugin::parallel::for_each_in_parallel,
};

/// Agents that move on one ground, and the jobs that all of them can reach.
pub(super) struct Team<'a> {
    pub(super) ground: Ground<'a>,
    pub(super) applicants: Vec<Applicant>,
    pub(super) openings: Vec<Opening>,
}

pub(super) struct Applicant {
    /// Among all agents. Of equally near pairs, that of the lower comes first.
    pub(super) index: usize,
    pub(super) cell: Cell,
    pub(super) furthest: Units,
}

pub(super) struct Opening {
    /// Among all jobs.
    pub(super) index: usize,
    pub(super) cells: Vec<Cell>,
    pub(super) bias: Units,
    pub(super) priority: i32,
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    applicant: &'a Applicant,
    opening: &'a Opening,
}

/// What a seeker has to offer next. The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    distance: Units,
    /// An agent and a job. With none, `distance` is only a bound, and the seeker has to search on.
    pair: Option<[usize; 2]>,
}

/// Whether an agent may take a job.
type MayTake<'a> = &'a (dyn Fn(usize, usize) -> bool + Sync);

/// A team's free agents, and its jobs of one priority.
struct Round<'a> {
    ground: &'a Ground<'a>,
    applicants: Vec<&'a Applicant>,
    openings: Vec<&'a Opening>,
}

struct Seeker<'a> {
    ground: &'a Ground<'a>,
    /// From its agent, or to its job.
    direction: Direction,
    /// One of these two is the seeker alone, and the other is shared with its rivals.
    applicants: &'a [&'a Applicant],
    openings: &'a [&'a Opening],
    /// How far it lists beyond the nearest.
    slack: Units,
    /// From the worst to the best.
    offers: Vec<Offer>,
    effort: Effort,
}

pub(super) struct Pairing {
    /// An agent and a job, in the order that they were paired.
    pub(super) pairs: Vec<[usize; 2]>,
    is_hired: Vec<bool>,
    is_taken: Vec<bool>,
    /// For each agent, whether the budget left no search for it.
    is_put_off: Vec<bool>,
}

impl Pairing {
    pub(super) fn find(
        teams: &[Team],
        [agents, jobs]: [usize; 2],
        may_take: MayTake,
        allowance: &mut Allowance,
    ) -> Self {
        let mut pairing = Self {
            pairs: Vec::new(),
            is_hired: vec![false; agents],
            is_taken: vec![false; jobs],
            is_put_off: vec![false; agents],
        };

        let priorities =
            || teams.iter().flat_map(|team| &team.openings).map(|opening| opening.priority);
        let mut next = priorities().max();
        while let Some(priority) = next {
            let rounds: Vec<_> = teams.iter().map(|team| pairing.round(team, priority)).collect();
            pairing.pair(rounds.iter().flat_map(Round::seekers).collect(), may_take, allowance);
            next = priorities().filter(|&lower| lower < priority).max();
        }
        pairing
    }

    pub(super) fn is_taken(&self, job: usize) -> bool {
        self.is_taken[job]
    }

    pub(super) fn is_put_off(&self, agent: usize) -> bool {
        self.is_put_off[agent]
    }

    fn is_free(&self, [agent, job]: [usize; 2]) -> bool {
        !self.is_hired[agent] && !self.is_taken[job]
    }

    fn round<'a>(&self, team: &'a Team<'a>, priority: i32) -> Round<'a> {
        Round {
            ground: &team.ground,
            applicants: team.applicants.iter().filter(|it| !self.is_hired[it.index]).collect(),
            openings: team.openings.iter().filter(|it| it.priority == priority).collect(),
        }
    }

    fn pair(&mut self, mut seekers: Vec<Seeker>, may_take: MayTake, allowance: &mut Allowance) {
        let mut searched = 0;
        while let Some(first) = seekers.get(searched)
            && let count @ 1.. = allowance.searches(first.ground.grid).min(seekers.len() - searched)
        {
            let batch = &mut seekers[searched..searched + count];
            for_each_in_parallel(batch, |seeker| seeker.search(may_take));
            allowance.spend(batch.iter().map(|seeker| seeker.effort).sum());
            searched += count;
        }
        let mut waiting = seekers.split_off(searched);
        waiting.dedup_by(|one, other| std::ptr::eq(one.applicants, other.applicants));
        waiting.iter().for_each(|seeker| self.put_off(seeker));

        let mut best = BinaryHeap::new();
        for (index, seeker) in seekers.iter_mut().enumerate() {
            best.extend(seeker.offers.pop().map(|offer| Reverse((offer, index))));
        }
        while let Some(Reverse((offer, index))) = best.pop() {
            let seeker = &mut seekers[index];
            match offer.pair {
                Some(pair @ [agent, job]) if self.is_free(pair) => {
                    self.is_hired[agent] = true;
                    self.is_taken[job] = true;
                    self.pairs.push(pair);
                    continue;
                }
                Some(_) => {}
                None if allowance.is_spent() => self.put_off(seeker),
                None => {
                    seeker.slack = 2 * seeker.slack + STRAIGHT;
                    seeker.search(&|agent, job| self.is_free([agent, job]) && may_take(agent, job));
                    allowance.spend(seeker.effort);
                }
            }
            best.extend(seeker.offers.pop().map(|offer| Reverse((offer, index))));
        }
    }

    fn put_off(&mut self, seeker: &Seeker) {
        seeker.applicants.iter().for_each(|applicant| self.is_put_off[applicant.index] = true);
    }
}

impl Round<'_> {
    fn seekers(&self) -> Vec<Seeker<'_>> {
        /// A search that is aimed at a few tiles takes about as long as one over this share of the board.
        const AIMED_SHARE: usize = 16;
        /// In tiles. So many rivals that they would be wider seldom stand together.
        const MOST_SLACK: usize = 32;
        let Self { ground, applicants, openings } = self;
        let pairs = applicants.len().min(openings.len());
        if pairs == 0 {
            return Vec::new();
        }

        // A seeker may have to go past as many as there will be pairs.
        let effort = |seekers: usize, sought: usize, area: IRect| {
            let tiles = (area.size() + 1)
                .as_u64vec2()
                .element_product()
                .min(ground.grid.cell_count() as u64);
            seekers as u64
                * (tiles * pairs as u64 / sought as u64
                    + (ground.grid.cell_count() / AIMED_SHARE) as u64)
        };
        let of_agents = bounds(ground, applicants.iter().map(|applicant| applicant.cell));
        let of_jobs = bounds(ground, openings.iter().map(|opening| opening.cells[0]));
        let do_agents_seek = effort(applicants.len(), openings.len(), of_jobs)
            <= effort(openings.len(), applicants.len(), of_agents);

        let seeker = |direction, applicants, openings| Seeker {
            ground,
            direction,
            applicants,
            openings,
            // About the width of its rivals, if they stand together.
            slack: (2 * (pairs - 1).isqrt()).min(MOST_SLACK) as Units * STRAIGHT,
            offers: Vec::new(),
            effort: 0,
        };
        if do_agents_seek {
            applicants.chunks(1).map(|own| seeker(Direction::FromSeeds, own, openings)).collect()
        } else {
            openings.chunks(1).map(|own| seeker(Direction::ToSeeds, applicants, own)).collect()
        }
    }
}

impl<'a> Candidate<'a> {
    fn agent_cells(self) -> &'a [Cell] {
        std::slice::from_ref(&self.applicant.cell)
    }

    fn job_cells(self) -> &'a [Cell] {
        &self.opening.cells
    }

    fn pair(self) -> [usize; 2] {
        [self.applicant.index, self.opening.index]
    }
}

impl Seeker<'_> {
    fn search(&mut self, may_take: MayTake) {
        /// Of looking at how near one candidate is.
        const LOOK: Effort = 3;
        let Self { ground, direction, applicants, openings, slack, .. } = *self;
        let mut candidates = Vec::new();
        for &applicant in applicants {
            let allowed =
                openings.iter().filter(|opening| may_take(applicant.index, opening.index));
            candidates.extend(allowed.map(|&opening| Candidate { applicant, opening }));
        }
        self.effort = 0;
        if candidates.is_empty() {
            return;
        }

        let [own, sought] = match direction {
            Direction::FromSeeds => [Candidate::agent_cells, Candidate::job_cells],
            Direction::ToSeeds => [Candidate::job_cells, Candidate::agent_cells],
        };
        let aim =
            bounds(ground, candidates.iter().flat_map(|candidate| sought(*candidate)).copied());
        let least_bias =
            candidates.iter().map(|candidate| candidate.opening.bias).min().unwrap_or(0);
        let furthest =
            candidates.iter().map(|candidate| candidate.applicant.furthest).max().unwrap_or(0);
        let limit = (furthest - least_bias).max(0);

        let mut offers = Vec::new();
        let searching = search::until(
            ground,
            own(candidates[0]),
            direction,
            Some(aim),
            limit,
            &mut |progress| {
                let mut bound = FAR;
                offers.clear();
                self.effort += LOOK * candidates.len();
                for candidate in &candidates {
                    let cells = sought(*candidate).iter();
                    let length =
                        cells.map(|&cell| progress.distances.get(cell)).min().unwrap_or(FAR);
                    let distance = length.min(progress.horizon) + candidate.opening.bias;
                    if length >= progress.horizon && !progress.is_over() {
                        bound = bound.min(distance);
                    } else if length < FAR && distance <= candidate.applicant.furthest {
                        offers.push(Offer { distance, pair: Some(candidate.pair()) });
                    }
                }

                offers.retain(|offer| offer.distance < bound);
                let is_enough =
                    bound == FAR || offers.iter().any(|offer| offer.distance + slack < bound);
                offers.extend((bound < FAR).then_some(Offer { distance: bound, pair: None }));
                is_enough
            },
        );
        self.effort += searching;
        offers.sort_unstable_by_key(|&offer| Reverse(offer));
        self.offers = offers;
    }
}

fn bounds(ground: &Ground, cells: impl Iterator<Item = Cell>) -> IRect {
    cells.fold(IRect::EMPTY, |bounds, cell| bounds.union_point(ground.grid.tile(cell)))
}
