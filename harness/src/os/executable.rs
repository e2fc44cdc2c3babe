//! The size of the main thread's stack, which on Windows and macOS is a field in an executable's header.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

/// Holds either kind of header with all its commands.
const HEADER_BYTES: u64 = 32 << 10;

// Microsoft's "PE Format".
const PE_SIGNATURE_PLACE: Range<usize> = 0x3c..0x40;
const PE_SIGNATURE: &[u8] = b"PE\0\0";
/// The signature and the COFF header come first.
const PE_OPTIONAL_HEADER_OFFSET: usize = 24;
const PE_STACK_RESERVE_OFFSET: usize = 72;
const PE_32_MAGIC: u64 = 0x10b;

// Apple's `mach-o/loader.h`.
const MACH_64_MAGIC: u64 = 0xfeed_facf;
const MACH_COMMAND_COUNT: Range<usize> = 16..20;
const MACH_HEADER_BYTES: usize = 32;
const LC_MAIN: u64 = 0x8000_0028;
const LC_MAIN_STACK_OFFSET: usize = 16;

/// Nothing, for a program that takes whatever stack its limits allow.
pub(crate) fn stack_bytes(path: &Path) -> Option<u64> {
    let header = header_of(&File::open(path).ok()?).ok()?;
    let field = stack_field_of_pe(&header).or_else(|| stack_field_of_mach_o(&header))?;
    number(&header, field).filter(|&bytes| bytes > 0)
}

/// Does to a Windows executable what its linker's option would, whichever linker that was. Leaves other files alone.
pub(crate) fn reserve_stack(path: &Path, bytes: u64) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let Some(field) = stack_field_of_pe(&header_of(&file)?) else { return Ok(()) };
    file.seek(SeekFrom::Start(field.start as u64))?;
    file.write_all(&bytes.to_le_bytes()[..field.len()])
}

fn header_of(file: &File) -> io::Result<Vec<u8>> {
    let mut header = Vec::new();
    file.take(HEADER_BYTES).read_to_end(&mut header)?;
    Ok(header)
}

fn number(header: &[u8], field: Range<usize>) -> Option<u64> {
    Some(header.get(field)?.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
}

fn stack_field_of_pe(header: &[u8]) -> Option<Range<usize>> {
    let signature = number(header, PE_SIGNATURE_PLACE)? as usize;
    if !header.starts_with(b"MZ") || !header.get(signature..)?.starts_with(PE_SIGNATURE) {
        return None;
    }
    let optional = signature + PE_OPTIONAL_HEADER_OFFSET;
    let width = if number(header, optional..optional + 2)? == PE_32_MAGIC { 4 } else { 8 };
    let start = optional + PE_STACK_RESERVE_OFFSET;
    (start + width <= header.len()).then_some(start..start + width)
}

fn stack_field_of_mach_o(header: &[u8]) -> Option<Range<usize>> {
    if number(header, 0..4)? != MACH_64_MAGIC {
        return None;
    }
    let mut command = MACH_HEADER_BYTES;
    for _ in 0..number(header, MACH_COMMAND_COUNT)?.min(HEADER_BYTES) {
        if number(header, command..command + 4)? == LC_MAIN {
            let start = command + LC_MAIN_STACK_OFFSET;
            return Some(start..start + 8);
        }
        command += number(header, command + 4..command + 8)? as usize;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_with(parts: &[(usize, &[u8])]) -> tempfile::NamedTempFile {
        let mut bytes = vec![0; 400];
        for (start, part) in parts {
            bytes[*start..start + part.len()].copy_from_slice(part);
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();
        file
    }

    #[test]
    fn a_windows_executable_gets_its_stack_in_a_field_of_its_own_width() {
        for (magic, next_field) in [(b"\x0b\x01", 228), (b"\x0b\x02", 232)] {
            let file = file_with(&[
                (0, b"MZ"),
                (0x3c, &[128]),
                (128, b"PE\0\0"),
                (152, magic),
                (226, &[0x20]),
                (next_field, &[7]),
            ]);
            assert_eq!(stack_bytes(file.path()), Some(2 << 20));
            reserve_stack(file.path(), 256 << 20).unwrap();
            assert_eq!(stack_bytes(file.path()), Some(256 << 20));
            assert_eq!(std::fs::read(file.path()).unwrap()[next_field], 7);
        }
    }

    #[test]
    fn a_mac_s_executable_has_a_stack_only_if_it_was_linked_with_one() {
        let linked_with = |size: &[u8]| {
            let start: &[u8] = b"\xcf\xfa\xed\xfe";
            let file = file_with(&[
                (0, start),
                (16, &[2]),
                (32, &[0x19]),
                (36, &[72]),
                (104, b"\x28\0\0\x80"),
                (120, size),
            ]);
            stack_bytes(file.path())
        };
        assert_eq!(linked_with(&[0, 0, 0, 0x10]), Some(256 << 20));
        assert_eq!(linked_with(&[]), None);
    }

    #[test]
    fn another_file_is_left_alone() {
        let file = file_with(&[(0, b"MZ is how this text starts"), (0x3c, b"\xff\xff\xff\xff")]);
        let before = std::fs::read(file.path()).unwrap();
        reserve_stack(file.path(), 1 << 20).unwrap();
        assert_eq!((stack_bytes(file.path()), std::fs::read(file.path()).unwrap()), (None, before));
    }
}
