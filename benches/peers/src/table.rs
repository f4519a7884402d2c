//! Markdown tables.

/// The order of the cells in every comparison. The first is the baseline.
pub const COLUMNS: [&str; 4] = ["By hand", "rmcp", "rig", "tool-runtime"];

pub struct Row {
    label: String,
    cells: Vec<String>,
}

impl Row {
    pub fn new(label: &str, cells: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            label: label.to_owned(),
            cells: cells.into_iter().map(|cell| cell.to_string()).collect(),
        }
    }

    /// Each value, with its ratio to the first.
    pub fn with_ratios(label: &str, values: &[f64], decimals: usize) -> Self {
        let cell = |value: &f64| ratio(*value, values[0], decimals);
        Self::new(label, values.iter().map(cell))
    }
}

pub fn ratio(value: f64, baseline: f64, decimals: usize) -> String {
    format!("{value:.decimals$} ({:.2}x)", value / baseline)
}

pub fn print(corner: &str, columns: &[&str], rows: &[Row]) {
    println!("| {corner} | {} |", columns.join(" | "));
    println!("|{}", "---|".repeat(columns.len() + 1));
    for Row { label, cells } in rows {
        println!("| {label} | {} |", cells.join(" | "));
    }
    println!();
}
