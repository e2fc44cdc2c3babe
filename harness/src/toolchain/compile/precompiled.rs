//! Precompiles a source's preamble, which is most of the work in building a contest program.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::preamble::Preamble;
use super::{Compilation, Order};
use crate::model::error::Result;
use crate::model::event::Silent;
use crate::toolchain::cache::Cache;
use crate::toolchain::dependencies::Dependencies;
use crate::toolchain::{Memo, Source, header_folders};

const HEADER: &str = "banrye_preamble.h";
/// GCC and Clang both take this file in the header's place.
const OUTPUT: &str = "banrye_preamble.h.gch";
/// Each takes about 100 MB.
const MOST_KEPT: usize = 6;
/// Precompiling costs about what two builds save, so an unusual preamble must have been met this often.
const MET_BEFORE: u32 = 2;

/// Programs that are built side by side wait for one header.
static PRECOMPILING: Mutex<()> = Mutex::new(());

pub(super) struct Precompiled {
    header: PathBuf,
    dependencies: Dependencies,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    OnlyFind,
    MakeIfItPays,
}

impl Precompiled {
    /// A build does without a header that cannot be had, so nothing here is an error.
    pub(super) fn of(program: &Compilation, dialect: Option<&String>, effort: Effort) -> Option<Self> {
        let Order { source, language, sanitizers, preprocessor, .. } = program.order;
        if language.precompile.is_empty() || !source.companions.is_empty() {
            return None;
        }
        let Preamble { text, is_general } = Preamble::of(&source.text, &source.folder)?;
        // Clang looks at the header's file again, so that must not move as a build's folder does.
        let folder = header_folders(&[(HEADER.to_owned(), text)]).ok()?.pop()?;
        let header = Source::read(&folder.join(HEADER)).ok()?;
        let mut values = program.values.clone();
        values.set("dialect", dialect);
        values.set("source", [&header.path]);
        values.set("output", [OUTPUT]);
        values.clear("warm");
        let compilation = Compilation {
            order: Order { source: &header, ..program.order },
            command: &language.precompile,
            dialects: dialect.map_or(&[], std::slice::from_ref),
            copy: HEADER.to_owned(),
            compiled: header.path.clone(),
            searches_its_folder: false,
            is_header: true,
            values,
        };
        let is_usual = is_general && sanitizers.is_none() && preprocessor.written_flags().is_empty();
        let (folder, dependencies) = compilation.find_or_precompile(effort, is_usual).ok()??;
        Some(Self { header: folder.join(HEADER), dependencies })
    }

    pub(super) fn flags(&self) -> [OsString; 2] {
        ["-include".into(), self.header.clone().into()]
    }

    /// Whether a compiler's complaints may be the header's fault, or name it where the user expects the source.
    pub(super) fn is_named_in(messages: &str) -> bool {
        [HEADER, "PCH", "precompiled", "internal compiler error"].iter().any(|sign| messages.contains(sign))
    }

    /// A compiler does not list what it took from a precompiled header. With this, the list is that of a plain build.
    pub(super) fn complete(self, dependencies: &mut Dependencies) {
        let mut own = self.dependencies.own;
        for path in std::mem::take(&mut dependencies.own) {
            if !own.contains(&path) {
                own.push(path);
            }
        }
        own.retain(|path| !path.ends_with(HEADER) && !path.ends_with(OUTPUT));
        dependencies.own = own;
        dependencies.installed.extend(self.dependencies.installed);
    }
}

impl Compilation<'_> {
    fn find_or_precompile(&self, effort: Effort, is_usual: bool) -> Result<Option<(PathBuf, Dependencies)>> {
        let _turn = PRECOMPILING.lock().unwrap_or_else(PoisonError::into_inner);
        let found = self.find()?;
        if found.is_some() || effort == Effort::OnlyFind {
            return Ok(found);
        }
        let memo = Memo::open("met", [self.key()?])?;
        let met_before: u32 = memo.get().unwrap_or(0);
        if !is_usual && met_before < MET_BEFORE {
            return memo.put(&(met_before + 1)).map(|()| None);
        }
        memo.put(&0)?;
        let built = self.build(&mut Silent)?;
        Cache::open()?.keep_last_used(OUTPUT, MOST_KEPT);
        Ok(Some(built))
    }
}
