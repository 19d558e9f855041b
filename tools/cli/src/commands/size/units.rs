//! Sizes and shares for people.

const UNITS: [&str; 6] = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const BAR_WIDTH: usize = 16;
/// From one eighth of a character to seven.
const EIGHTHS: [char; 7] = ['▏', '▎', '▍', '▌', '▋', '▊', '▉'];

pub(super) fn bytes(count: u64) -> String {
    match count.checked_ilog(1024).unwrap_or(0) {
        0 => format!("{count} B"),
        power => {
            let scaled = count as f64 / 1024f64.powi(power as i32);
            format!("{scaled:.1} {}", UNITS[power as usize - 1])
        }
    }
}

pub(super) fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// A bar that is full for `longest`, and shows for any value but 0.
pub(super) fn bar(value: u64, longest: u64) -> String {
    let share = value.min(longest) as f64 / longest.max(1) as f64;
    let eighths = ((share * 8.0 * BAR_WIDTH as f64).round() as usize).max((value > 0).into());
    let tip = (eighths % 8).checked_sub(1).map(|index| EIGHTHS[index]);
    std::iter::repeat_n('█', eighths / 8).chain(tip).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_bars_keep_their_proportions() {
        assert_eq!([0, 1023, 1536, u64::MAX].map(bytes), ["0 B", "1023 B", "1.5 KiB", "16.0 EiB"]);
        assert_eq!([0, 1, 200, 250].map(|value| bar(value, 1600)), ["", "▏", "██", "██▌"]);
    }
}
