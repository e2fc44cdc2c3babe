//! Tests of the generator through its public items. They are one program, which is linked once.

#[path = "../format_support/mod.rs"]
mod format_support;

mod aimed;
mod changes;
mod cuts;
mod draft;
mod drawings;
mod format;
mod format_errors;
mod format_forms;
mod golden;
mod golden_described;
mod grids;
mod listing;
mod patterns;
mod vary;
