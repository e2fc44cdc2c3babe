//! Bounds how many steps a pass lists, so that a huge input gets a few and a small one gets many.

/// How many of something an input can afford. Each costs about one run, and a run costs the input's size.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// The cost of them all together, in the unit of the size: cells or bytes.
    pub(crate) work: usize,
    /// What even the largest input gets, so that it can shrink at all.
    pub(crate) least: usize,
    /// What the smallest input gets, since starting a run has a cost of its own.
    pub(crate) most: usize,
}

impl Budget {
    pub(crate) fn for_size(self, size: usize) -> usize {
        (self.work / size.max(1)).clamp(self.least, self.most)
    }
}
