//! `Eval::run` blocks, wherever it is called. `get_order` waits on a tokio timer.

use std::sync::mpsc;
use std::time::Duration;

use tool_eval::{Cases, Fixture, ToolSet};
use tool_replay::Server;
use tool_runtime::{Registry, tool, tools};

use crate::harness::{calls, eval, says};
use crate::shop::{Shop, file, play, registry, script, set};

const LOOK: &str = "must_call = [{ tool = 'get_order' }]";

/// Wait on more timers than tokio lets one task use without yielding.
#[tool(read_only)]
async fn wait() -> &'static str {
    for _ in 0..200 {
        tokio::time::sleep(Duration::ZERO).await;
    }
    "Waited."
}

fn cases_and_tasks_use_timers() {
    let case = "[[case]]\nid = 'c'\nrequest = 'Hi'\ntool = 'wait'\nthen_stops = true";
    let cases: Cases = (file(&["must_call = [{ tool = 'wait' }]"]) + case)
        .parse()
        .unwrap();
    let (waits, context) = (Registry::new(tools![wait]).unwrap(), ());
    let server = Server::script(
        [0, 1]
            .into_iter()
            .flat_map(|_| [calls("wait", "{}"), says("Fine.")]),
    )
    .unwrap();
    let run = eval(&server).run(&ToolSet::new("borrowed", &waits, &context), &cases);
    assert_eq!(run.unwrap().passed().right(), 2);
    assert_eq!(
        server.finish().unwrap()[1]["messages"][3]["content"],
        "Waited."
    );

    let fixture = Fixture::new(async |_| {
        let shop = tokio::spawn(async { Shop::default() }).await?;
        Ok((registry(), shop))
    });
    let fixture = fixture.check(async |_, _| {
        tokio::task::yield_now().await;
        Ok(())
    });
    let (run, _) = play(
        &set("fresh", fixture),
        &[LOOK],
        &["get_order 1, get_order 2", "Open."],
    );
    assert_eq!(run.trials()[0].failure(), None);
}

#[test]
fn with_no_runtime() {
    cases_and_tasks_use_timers();
}

#[tokio::test]
async fn in_a_current_thread_runtime() {
    cases_and_tasks_use_timers();
}

#[tokio::test(flavor = "multi_thread")]
async fn in_a_multi_thread_runtime() {
    cases_and_tasks_use_timers();
}

#[test]
fn a_fixture_may_borrow_and_its_context_need_not_be_send() {
    type NotSend = std::marker::PhantomData<std::sync::MutexGuard<'static, ()>>;
    let (sender, checked) = mpsc::channel();
    let sender = &sender;
    let fixture = Fixture::new(async |_| Ok((Registry::builder().build()?, NotSend::default())))
        .check(async |task, _| {
            sender
                .send(task.id().to_owned())
                .map_err(|error| error.to_string())
        });
    let server = Server::script(script(&["Hi."])).unwrap();
    let tools = ToolSet::declared("set", &[]).fixture(fixture);
    eval(&server)
        .run(&tools, &file(&[""]).parse().unwrap())
        .unwrap();
    assert_eq!(checked.try_recv().unwrap(), "t0");
}

#[test]
fn the_plain_types_keep_their_auto_traits() {
    use std::panic::{RefUnwindSafe, UnwindSafe};
    use tool_eval::{Endpoint, Error, Improvement, Progress, Report, Run, Trial};

    fn holds<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    holds::<(
        Cases,
        Endpoint,
        Error,
        Improvement,
        Progress,
        Report,
        Run,
        Trial,
    )>();
}
