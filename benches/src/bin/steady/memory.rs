//! The process's memory over a million calls.
//!
//! The operating system counts it: a counting allocator would slow the other parts, and make their
//! threads contend.

use super::orders;

const MARKS: [usize; 4] = [1_000, 10_000, 100_000, 1_000_000];

pub(crate) fn run() {
    let (registry, names) = orders::registry(10);
    println!("| Calls made | Resident memory, KiB |\n|---|---|");
    for number in 1..=MARKS[MARKS.len() - 1] {
        let name = &names[number % names.len()];
        // No two texts are alike, so that anything kept for each would show.
        let valid = format!(r#"{{"order_id":"ORD-{number}"}}"#);
        let call = |name: &str, arguments: &str| orders::call(&registry, name, arguments);
        match number % 4 {
            0 => assert!(!call(name, &valid).is_error()),
            1 => assert_eq!(call(name, &valid.replace("_i", "I")).repairs().len(), 1),
            2 => assert!(call(name, &valid.replace("ORD", "")).is_error()),
            _ => assert!(call(&format!("tool{number}"), &valid).is_error()),
        }
        if MARKS.contains(&number) {
            let resident = memory_stats::memory_stats().unwrap().physical_mem;
            println!("| {number} | {} |", resident / 1024);
        }
    }
}
