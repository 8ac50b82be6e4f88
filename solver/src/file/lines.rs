//! The lines of a file, and which of them are the board's.

/// A line that is not blank, and its number from 1.
pub(super) type Line<'a> = (usize, &'a str);

/// A line at the top or the bottom, which may be a title or a note.
pub(super) struct Outer<'a> {
    pub text: &'a str,
    /// The next line towards the board.
    pub inner: &'a str,
    /// Whether more blank lines part it from `inner` than part the board's rows.
    pub is_set_apart: bool,
}

/// The lines from the first of the board's to the last, without any title above or note below.
pub(super) fn without_remarks<'a>(
    lines: &'a [Line<'a>],
    is_remark: impl Fn(Outer) -> bool,
) -> &'a [Line<'a>] {
    let spacing = lines.array_windows().map(|[above, below]| below.0 - above.0).min().unwrap_or(1);
    let is_row = |index: usize, inner: Option<usize>| {
        let (number, text) = lines[index];
        let &(inner_number, inner) = inner.and_then(|inner| lines.get(inner)).unwrap_or(&(number, ""));
        !is_remark(Outer { text, inner, is_set_apart: number.abs_diff(inner_number) > spacing })
    };
    let Some(first) = (0..lines.len()).find(|&index| is_row(index, Some(index + 1))) else { return lines };
    let last = (first + 1..lines.len()).rfind(|&index| is_row(index, Some(index - 1)));
    &lines[first..=last.unwrap_or(first)]
}
