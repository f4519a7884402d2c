//! A small payment program, in this process or in another.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use pollster::block_on;
use tool_runtime::{Decision, Outcome, Registry, tool, tools};
use tool_sqlite::SqliteStore;

use crate::file::{File, LONG};

struct Bank {
    /// A line is added for each payment that starts. It is no table, so no rollback can hide one.
    ledger: PathBuf,
    hangs: bool,
}

/// Pay an invoice.
#[tool(writes, once = "1h", timeout = "1h")]
async fn pay(
    #[context] bank: &Bank,
    /// The invoice's number.
    invoice: u32,
) {
    let mut options = std::fs::File::options();
    let mut ledger = options
        .create(true)
        .append(true)
        .open(&bank.ledger)
        .unwrap();
    ledger.write_all(format!("{invoice}\n").as_bytes()).unwrap();
    if bank.hangs {
        println!("answer: started");
        std::thread::sleep(LONG);
    }
}

/// Pay an invoice that a person must approve.
#[tool(writes, confirm)]
async fn pay_large(
    #[context] bank: &Bank,
    /// The invoice's number.
    invoice: u32,
) {
    pay(bank, invoice).await;
}

/// The invoices whose payment has started, in order of number.
pub(crate) fn started(file: &File) -> Vec<u32> {
    let ledger = std::fs::read_to_string(file.path().with_extension("ledger")).unwrap();
    let mut invoices: Vec<_> = ledger.lines().map(|line| line.parse().unwrap()).collect();
    invoices.sort_unstable();
    invoices
}

/// The token of a held call, `ran`, `replayed`, or the error's code.
fn ending(outcome: &Outcome) -> &str {
    match (outcome.pending(), outcome.error()) {
        (Some(pending), _) => pending.token(),
        (_, Some(error)) => error.code(),
        _ if outcome.is_replay() => "replayed",
        _ => "ran",
    }
}

/// Carries out orders such as `pay 7`, `pay_large 7`, `approve TOKEN`, and `hang 7`, which never ends.
fn program(path: &Path) -> impl Fn(&str) -> String + use<> {
    let store = block_on(SqliteStore::builder(path).timeout(LONG).open()).unwrap();
    let builder = Registry::builder().tools(tools![pay, pay_large]);
    let registry: Registry<Bank> = builder.single_user().store(store).build().unwrap();
    let ledger = path.with_extension("ledger");
    move |order| {
        let (verb, argument) = order.split_once(' ').unwrap();
        let bank = Bank {
            ledger: ledger.clone(),
            hangs: verb == "hang",
        };
        let arguments = format!(r#"{{"invoice": {argument}}}"#);
        let outcome = match verb {
            "approve" => block_on(registry.resume(&bank, argument, Decision::Approve)),
            "hang" => block_on(registry.call(&bank, "pay", arguments)),
            tool => block_on(registry.call(&bank, tool, arguments)),
        };
        ending(&outcome).to_owned()
    }
}

/// This test program, running [`serve_orders`]. Dropping it kills it with no warning.
pub(crate) struct Process {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Process {
    pub(crate) fn start(file: &File) -> Self {
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["program::serve_orders", "--exact", "--nocapture"])
            .env("PAYMENTS_FILE", file.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut process = Self { child, output };
        assert_eq!(process.answer(), "ready");
        process
    }

    pub(crate) fn send(&mut self, order: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{order}").unwrap();
    }

    pub(crate) fn answer(&mut self) -> String {
        self.output
            .find_map(|line| Some(line.ok()?.split_once("answer: ")?.1.to_owned()))
            .expect("the process ended early")
    }

    pub(crate) fn ask(&mut self, order: &str) -> String {
        self.send(order);
        self.answer()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// The other process's `main`. Run as a plain test, it checks that the ledger shows every start.
#[test]
fn serve_orders() {
    let Some(path) = std::env::var_os("PAYMENTS_FILE") else {
        let file = File::new();
        let run = program(&file.path());
        assert_eq!(run("pay 7"), "ran");
        assert_eq!(run(&format!("approve {}", run("pay_large 7"))), "ran");
        assert_eq!(started(&file), [7, 7]);
        return;
    };
    let run = program(path.as_ref());
    println!("answer: ready");
    for order in std::io::stdin().lines() {
        println!("answer: {}", run(&order.unwrap()));
    }
}
