//! One sort for all that is outside a hot loop. Each of the standard library's is compiled again for
//! every type and closure, and takes longer to compile than most of our modules.

const MOST_PARTS: usize = 4;

/// A stable sort, by the parts of each item's `key` in turn.
pub(crate) fn by_key<T, const PARTS: usize>(
    items: &mut [T],
    mut key: impl FnMut(&T) -> [i64; PARTS],
) {
    const { assert!(PARTS <= MOST_PARTS) };
    items.sort_by_cached_key(|item| {
        let mut padded = [0; MOST_PARTS];
        padded[..PARTS].copy_from_slice(&key(item));
        padded
    });
}
