//! Recognises a program that failed because this machine lacks a module or a library that it needs.

use crate::model::error::{Cause, Class};
use crate::run::{Crash, Outcome};

const PYTHON_MEND: &str = "install it for that interpreter (pip install), put it beside the source, or name its folder in PYTHONPATH";
const NODE_MEND: &str = "install it beside the source (npm install), or name its folder in NODE_PATH";
const CLASS_MEND: &str = "name its jar or folder in CLASSPATH, or with -cp in a --cmd";
const LIBRARY_MEND: &str =
    "install the library, name its folder in LD_LIBRARY_PATH, or build the program on this machine";
const GO_MEND: &str = "fetch it with `go get`, build the program in its module, and name the executable";
const MAIN_MEND: &str = "use Java 25 or later, or write `public static void main(String[] args)`";
const VERSION_MEND: &str = "put a `java` on PATH that is as new as the compiler";
const OTHER_MEND: &str = "install it, or add its folder to that language's search path";

/// One way in which a runtime says that something is missing.
struct Sign {
    /// The exception that must have ended the program, or none where the program never began.
    exception: Option<&'static str>,
    words: &'static str,
    mend: &'static str,
}

const fn thrown(exception: &'static str, words: &'static str, mend: &'static str) -> Sign {
    Sign { exception: Some(exception), words, mend }
}

const fn refused(words: &'static str, mend: &'static str) -> Sign {
    Sign { exception: None, words, mend }
}

const SIGNS: &[Sign] = &[
    thrown("ModuleNotFoundError", "ModuleNotFoundError: ", PYTHON_MEND),
    thrown("ImportError", "No module named", PYTHON_MEND),
    thrown("ImportError", "cannot open shared object file", LIBRARY_MEND),
    thrown("OSError", "cannot open shared object file", LIBRARY_MEND),
    thrown("Error", "Cannot find module '", NODE_MEND),
    thrown("Error", "Cannot find package '", NODE_MEND),
    thrown("Error", "\\dev\\stdin'", "read descriptor 0 in its place, which Windows has too"),
    thrown("ImportError", "DLL load failed", "install the module again, for that interpreter"),
    thrown("ImportError", "Library not loaded: ", "install the module again, for that interpreter"),
    thrown("Error", "No such built-in module", "use a newer Node"),
    thrown("Error", "cannot open shared object file", LIBRARY_MEND),
    thrown("java.lang.NoClassDefFoundError", "java.lang.ClassNotFoundException: ", CLASS_MEND),
    thrown("java.lang.ClassNotFoundException", "java.lang.ClassNotFoundException: ", CLASS_MEND),
    thrown("java.lang.UnsatisfiedLinkError", "java.lang.UnsatisfiedLinkError: ", LIBRARY_MEND),
    thrown("java.lang.UnsupportedClassVersionError", "UnsupportedClassVersionError: ", VERSION_MEND),
    refused("java.lang.UnsupportedClassVersionError: ", VERSION_MEND),
    refused("Caused by: java.lang.ClassNotFoundException: ", CLASS_MEND),
    refused("Caused by: java.lang.NoClassDefFoundError: ", CLASS_MEND),
    refused("no main manifest attribute, in ", "give the program exactly one `main`"),
    refused("Error: Unable to access jarfile", "check its path"),
    refused("   public static void main(String[] args)", MAIN_MEND),
    refused(": No module named ", PYTHON_MEND),
    refused(": error while loading shared libraries: ", LIBRARY_MEND),
    refused("Library not loaded: ", "install the library, or build the program on this machine"),
    refused(": symbol lookup error: ", LIBRARY_MEND),
    refused("' not found (required by ", LIBRARY_MEND),
    refused("no required module provides package", GO_MEND),
    refused(": cannot find package \"", GO_MEND),
    refused(" is not in GOROOT (", GO_MEND),
    refused(" is not in std (", GO_MEND),
    refused("cannot load such file -- ", OTHER_MEND),
    refused(" in @INC (", OTHER_MEND),
];

#[derive(Debug, thiserror::Error)]
#[error("{program} needs something that this machine lacks:\n    {report}\nTo mend it, {mend}")]
pub(crate) struct Missing {
    program: String,
    report: String,
    mend: &'static str,
}

impl Cause for Missing {
    fn class(&self) -> Class {
        Class::Start
    }
}

impl Missing {
    /// Only what ended the program counts: one that catches a failed import goes on, and may fail for itself.
    pub(in crate::run) fn shown_by(outcome: &Outcome, program: &str) -> Option<Self> {
        let exception = match outcome.crash()? {
            Crash::Reported(name) => Some(name),
            Crash::ExitCode(_) => None,
            Crash::OutOfMemory | Crash::Signal(_) => return None,
        };
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        // What a program printed after it had read its input is its own, unless its runtime reports it.
        let could_be_its_own = exception.is_none() && outcome.read_stdin;
        if could_be_its_own {
            return None;
        }
        SIGNS.iter().filter(|sign| sign.exception == exception.as_deref()).find_map(|sign| {
            let line = stderr.lines().rfind(|line| line.contains(sign.words))?;
            Some(Self { program: program.to_owned(), report: line.trim().to_owned(), mend: sign.mend })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::os::process::End;

    fn mend(stderr: &str, read_stdin: bool) -> Option<&'static str> {
        let outcome = Outcome { stderr: stderr.into(), read_stdin, ..Outcome::ended(End::Exited(1)) };
        Missing::shown_by(&outcome, "a").map(|missing| missing.mend)
    }

    #[test]
    fn only_what_ended_the_program_counts() {
        let import =
            "Traceback (most recent call last):\n  File \"a\"\nModuleNotFoundError: No module named 'x'\n";
        let later = format!("{import}\nTraceback (most recent call last):\n  File \"a\"\nIndexError: 3\n");
        assert_eq!(mend(import, true), Some(PYTHON_MEND));
        assert_eq!(mend(&later, false), None);
        assert_eq!(mend("python3: No module named x\n", false), Some(PYTHON_MEND));
        assert_eq!(mend("warning: No module named x\n", true), None);
    }

    #[test]
    fn a_class_that_failed_to_initialise_is_not_missing() {
        let start = "Exception in thread \"main\" java.lang.NoClassDefFoundError: ";
        assert_eq!(mend(&format!("{start}Could not initialize class A\n"), true), None);
        let absent = format!("{start}A\nCaused by: java.lang.ClassNotFoundException: A\n");
        assert_eq!(mend(&absent, true), Some(CLASS_MEND));
    }
}
