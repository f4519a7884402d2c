//! Each format's whole loop: a call, its result, and the answer.

use tool_agent::{Event, Format, Step};

use crate::apis::{FORMATS, Reply, WORDS};
use crate::harness::{Turn, model};
use crate::mock::{Answer, End, Mock};

#[tokio::test]
async fn a_streamed_call_runs_and_the_answer_comes_in_pieces() {
    for format in FORMATS {
        let replies = [Reply::call(format), Reply::answer(format)];
        let mock = Mock::start(replies.map(|reply| reply.streamed()));
        let (model, mut turn, mut pieces) = (model(format, &mock), Turn::new(format), Vec::new());
        let run = turn.chat.run(&model, &turn.notes).on_event(|event| {
            if let Event::Text(text) = event {
                pieces.push(text);
            }
        });
        assert_eq!(run.await.unwrap(), Step::Answer(WORDS.concat()), "{format}");
        assert_eq!(pieces, WORDS, "{format}");
        assert_eq!(turn.notes(), ["2 €"]);
        let second = mock.requests()[1].body.to_string();
        assert!(second.contains("Kept as number 1."), "{second}");
    }
}

#[tokio::test]
async fn a_whole_response_is_read_whether_or_not_a_stream_was_asked_for() {
    for format in FORMATS {
        for stream in [false, true] {
            let replies = [Reply::call(format), Reply::answer(format)];
            let mock = Mock::start(replies.map(|reply| reply.whole()));
            let mut turn = Turn::new(format);
            let answer = turn.run(&model(format, &mock).stream(stream)).await;
            assert_eq!(answer, Ok(WORDS.concat()), "{format}");
            assert_eq!(turn.notes(), ["2 €"]);
        }
    }
}

#[tokio::test]
async fn a_stream_ends_at_done_or_without_a_last_blank_line() {
    let format = Format::OpenAiChat;
    let event = r#"data: {"choices": [{"delta": {"content": "Hi."}, "finish_reason": "stop"}]}"#;
    let done = format!("{event}\n\ndata: [DONE]\n\n");
    for (body, end) in [(&*done, End::Stall), (event, End::Proper)] {
        let mock = Mock::start([Answer::new(200, "text/event-stream", body).end(end)]);
        let answer = Turn::new(format).run(&model(format, &mock)).await;
        assert_eq!(answer.as_deref(), Ok("Hi."));
    }
}
