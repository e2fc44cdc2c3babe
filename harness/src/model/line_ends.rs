//! Converts line ends as git and the C library of Windows do, and leaves every other byte alone.

pub(crate) fn to_lf(mut bytes: Vec<u8>) -> Vec<u8> {
    if !bytes.contains(&b'\r') {
        return bytes;
    }
    let mut kept = 0;
    for index in 0..bytes.len() {
        if !bytes[index..].starts_with(b"\r\n") {
            bytes[kept] = bytes[index];
            kept += 1;
        }
    }
    bytes.truncate(kept);
    bytes
}

/// For a text with LF.
pub(crate) fn to_crlf(bytes: &[u8]) -> Vec<u8> {
    bytes.split(|&byte| byte == b'\n').collect::<Vec<&[u8]>>().join(b"\r\n".as_slice())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_was_converted_once_comes_back_whole() {
        for text in [&b""[..], b"\n", b"a\r", b"a\rb\n\nc", b"a\r\n\xff\n"] {
            assert_eq!(to_lf(to_crlf(text)), text);
        }
        assert_eq!(to_crlf(b"a\nb"), b"a\r\nb");
    }
}
