//! The one place that decides between a field and a search for each agent.
//!
//! Both give the one route, so this decides only what finding it costs.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    course::{Course, Kind},
    searching::Allowance,
    target::{Area, Target},
    tracking::Traveler,
};
use crate::{
    board::Board,
    field::{Field, Influences, flood},
    plugin::{
        SpawnOrder,
        diagnostics::Work,
        fields::{update::update_in_parallel, variants::FieldId},
    },
    sort,
};

/// A target, and the field whose movement and tolls its agents have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    field: FieldId,
    area: Area,
}

struct Group {
    count: usize,
    earliest: SpawnOrder,
    /// One of them has had its search, so the budget has paid for the field.
    is_served: bool,
}

#[derive(Default)]
pub(in crate::plugin) struct SharedFields(Vec<(Key, Field)>);

/// `None` unless a field could serve it. That of a target that moves would be flooded at every move.
fn key(traveler: &Traveler) -> Option<Key> {
    let course = &*traveler.course;
    let Target::Area(area) = course.target else { return None };
    let sees_field = traveler.view.is_empty() && course.nearest.is_empty();
    let walks_its_steps = course.kind.is_found_by_search() || course.kind == Kind::Field;
    (sees_field && walks_its_steps && traveler.aim.entity.is_none())
        .then_some(Key { field: traveler.field_id, area })
}

/// Counts of keys that run some together. Most are far too few for a field, and this rules them out cheaply.
struct RoughCounts(Vec<usize>);

impl RoughCounts {
    fn of(travelers: &[Traveler]) -> Self {
        let mut counts = Self(vec![0; travelers.len().next_power_of_two()]);
        for key in travelers.iter().filter_map(key) {
            let index = counts.index(key);
            counts.0[index] += 1;
        }
        counts
    }

    fn index(&self, key: Key) -> usize {
        const ODD: i32 = 40_503;
        key.area.min.y.wrapping_mul(ODD).wrapping_add(key.area.min.x) as usize & (self.0.len() - 1)
    }

    fn at_most(&self, key: Key) -> usize {
        self.0[self.index(key)]
    }
}

impl SharedFields {
    /// In the order of their slots.
    pub(in crate::plugin) fn fields(&self) -> impl Iterator<Item = &Field> {
        self.0.iter().map(|(_, field)| field)
    }

    pub(super) fn get(&self, course: &Course) -> Option<&Field> {
        Some(&self.0.get(course.known.shared_slot? as usize)?.1)
    }

    /// Keeps a field for each target that enough `travelers` have, and tells those of its slot.
    pub(super) fn choose(
        &mut self,
        board: &Board,
        travelers: &mut [Traveler],
        allowance: &mut Allowance,
    ) {
        // Each then accounts for at most 32 KB of the field.
        let least = (board.grid().cell_count() / 8192).max(16);
        let mut groups = HashMap::new();
        let counts = RoughCounts::of(travelers);
        for traveler in travelers.iter() {
            let Some(key) = key(traveler).filter(|&key| counts.at_most(key) >= least) else {
                continue;
            };
            let group = groups.entry(key).or_insert(Group {
                count: 0,
                earliest: traveler.order,
                is_served: false,
            });
            group.count += 1;
            group.earliest = group.earliest.min(traveler.order);
            group.is_served |= !traveler.course.needs_search;
        }
        let mut groups: Vec<_> =
            groups.into_iter().filter(|(_, group)| group.count >= least).collect();
        sort::by_key(&mut groups, |(_, group)| [group.earliest.rank()]);

        let mut old: HashMap<_, _> = self.0.drain(..).collect();
        let mut slots = HashMap::new();
        for (key, group) in groups {
            if !group.is_served {
                if allowance.is_spent() {
                    continue;
                }
                allowance.spend(flood::effort_of(
                    board.size().element_product() * board.storeys().len() as u32,
                ));
            }
            let mut field = old.remove(&key).unwrap_or_default();
            field.set_goals(key.area.goals(board.grid()));
            slots.insert(key, self.0.len() as u32);
            self.0.push((key, field));
        }

        if !slots.is_empty() {
            for traveler in travelers {
                traveler.course.known.shared_slot =
                    key(traveler).and_then(|key| slots.get(&key).copied());
            }
        }
    }

    /// `source` gives the field that a key names, and its influences.
    pub(super) fn update<'a>(
        &mut self,
        board: &Board,
        source: impl Fn(FieldId) -> Option<(&'a Field, Influences<'a>)>,
        work: &mut Work,
    ) {
        let mut stale = Vec::new();
        for (key, field) in &mut self.0 {
            let Some((source, influences)) = source(key.field) else { continue };
            field.set_movement(source.movement().clone());
            if !field.is_current(board, influences) {
                stale.push((field, influences));
            }
        }
        update_in_parallel(board, stale, work);
    }
}
