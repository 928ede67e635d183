//! Spreading work over Bevy's threads.

use bevy::tasks::ComputeTaskPool;

/// Enough batches that threads which finish early find more to do.
const BATCHES_PER_THREAD: usize = 4;

pub(super) fn for_each_in_parallel<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync) {
    let Some(pool) = ComputeTaskPool::try_get().filter(|_| items.len() > 1) else {
        return items.iter_mut().for_each(work);
    };
    let work = &work;
    let size = items.len().div_ceil(pool.thread_num().max(1) * BATCHES_PER_THREAD);
    let batches = items
        .chunks_mut(size)
        .map(|batch| Box::new(move || batch.iter_mut().for_each(work)) as Batch);
    run_all(pool, batches.collect());
}

type Batch<'a> = Box<dyn FnOnce() + Send + 'a>;

/// It is not generic, since a task takes long to compile.
fn run_all(pool: &ComputeTaskPool, batches: Vec<Batch>) {
    pool.scope(|scope| {
        for batch in batches {
            scope.spawn(async move { batch() });
        }
    });
}
