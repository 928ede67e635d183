//! Spreading work over Bevy's threads. Results come in the order of the items, on any number.

use bevy::tasks::ComputeTaskPool;

pub(super) fn map_in_parallel<I: Send, R: Send + 'static>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> R + Sync,
) -> Vec<R> {
    /// Enough batches that threads which finish early find more to do.
    const BATCHES_PER_THREAD: usize = 4;
    let (items, work) = (items.into_iter().collect::<Vec<_>>(), &work);
    let Some(pool) = ComputeTaskPool::try_get().filter(|_| items.len() > 1) else {
        return items.into_iter().map(work).collect();
    };
    let size = items.len().div_ceil(pool.thread_num().max(1) * BATCHES_PER_THREAD);
    let mut items = items.into_iter();
    let batches = pool.scope(|scope| {
        while items.len() > 0 {
            let batch: Vec<_> = items.by_ref().take(size).collect();
            scope.spawn(async move { batch.into_iter().map(work).collect::<Vec<_>>() });
        }
    });
    batches.into_iter().flatten().collect()
}
