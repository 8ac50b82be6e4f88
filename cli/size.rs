//! Amounts of memory, as typed.

use bytesize::ByteSize;

/// A bare number is refused: whoever writes 512 does not mean bytes.
pub fn parse(text: &str) -> Result<u64, &'static str> {
    let size = text.parse::<ByteSize>().ok().filter(|size| size.0 > 0 && text.contains(char::is_alphabetic));
    size.map(|size| size.0).ok_or("write a size with its unit, such as 500MiB or 2GiB")
}
