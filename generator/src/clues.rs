//! Words and numbers that mean something in a problem, though its description does not say so.

/// Words and numbers from a problem's samples and programs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clues {
    /// The most telling first.
    pub words: Vec<Vec<u8>>,
    /// The most telling first.
    pub numbers: Vec<i64>,
}
