//! The lines of a file, and which of them are the board's.

/// A line that is not blank, and its number from 1.
pub(super) type Line<'a> = (usize, &'a str);

/// The lines from the first of the board's to the last, without any title above or note below.
pub(super) fn without_remarks<'a>(lines: &'a [Line<'a>], is_remark: impl Fn(&str) -> bool) -> &'a [Line<'a>] {
    let first = lines.iter().position(|(_, line)| !is_remark(line)).unwrap_or(0);
    let last = lines.iter().rposition(|(_, line)| !is_remark(line)).unwrap_or(lines.len() - 1);
    &lines[first..=last]
}
