//! Processes that share one file act as one, whenever one of them dies.

use std::time::Duration;

use crate::file::{File, JOURNAL_MODES};
use crate::program::{Process, started};

#[test]
fn a_write_whose_process_was_killed_does_not_start_again() {
    for mode in JOURNAL_MODES {
        let file = File::with_journal_mode(mode);
        let (mut killed, mut other) = (Process::start(&file), Process::start(&file));
        assert_eq!(killed.ask("pay 1"), "ran");
        assert_eq!(killed.ask("hang 2"), "started");
        drop(killed);

        assert_eq!(other.ask("pay 2"), "in_progress");
        assert_eq!(other.ask("pay 3"), "ran");
        drop(other);

        let mut restarted = Process::start(&file);
        let endings = ["pay 1", "pay 2", "pay 3"].map(|order| restarted.ask(order));
        assert_eq!(endings, ["replayed", "in_progress", "replayed"]);
        assert_eq!(started(&file), [1, 2, 3]);
    }
}

/// The kills fall at different moments: before a claim, within a commit, and while the tool runs.
#[test]
fn no_write_starts_twice_when_two_processes_race_and_one_is_killed() {
    const ROUNDS: u32 = 20;
    const INVOICES: u32 = 10;
    for mode in JOURNAL_MODES {
        let file = File::with_journal_mode(mode);
        let mut survivor = Process::start(&file);
        for round in 0..ROUNDS {
            let mut killed = Process::start(&file);
            for invoice in round * INVOICES..(round + 1) * INVOICES {
                killed.send(&format!("pay {invoice}"));
                survivor.send(&format!("pay {invoice}"));
            }
            killed.answer();
            std::thread::sleep(Duration::from_micros(250) * round);
            drop(killed);
            for _ in 0..INVOICES {
                let ending = survivor.answer();
                assert!(
                    ["ran", "replayed", "in_progress"].contains(&&*ending),
                    "{ending}"
                );
            }
        }
        drop(survivor);

        let mut restarted = Process::start(&file);
        let (done, unfinished): (Vec<_>, Vec<_>) = (0..ROUNDS * INVOICES)
            .partition(|invoice| restarted.ask(&format!("pay {invoice}")) == "replayed");
        let started = started(&file);
        assert!(started.is_sorted_by(|a, b| a < b), "{started:?}");
        assert!(done.iter().all(|invoice| started.contains(invoice)));
        assert!(unfinished.len() <= ROUNDS as usize, "{unfinished:?}");
        assert_eq!(file.query::<String>("PRAGMA integrity_check"), "ok");
    }
}

#[test]
fn an_approval_outlives_its_process_and_works_in_only_one_other() {
    let file = File::new();
    let mut pair = [Process::start(&file), Process::start(&file)];
    for invoice in 0..10 {
        let token = Process::start(&file).ask(&format!("pay_large {invoice}"));
        for process in &mut pair {
            process.send(&format!("approve {token}"));
        }
        let mut endings = pair.each_mut().map(Process::answer);
        endings.sort();
        assert_eq!(endings, ["confirmation_expired", "ran"]);
    }
    assert_eq!(started(&file), Vec::from_iter(0..10));
}
