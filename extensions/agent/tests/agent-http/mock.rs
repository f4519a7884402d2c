//! A server that writes HTTP by hand, so that it can stall and break off.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    Proper,
    /// The connection closes before the body's end.
    Cut,
    /// The connection stays open, and nothing more is sent.
    Stall,
}

#[derive(Clone)]
pub(crate) struct Answer {
    /// The status and any headers. With none, not even a status is sent.
    head: Option<String>,
    body: String,
    end: End,
}

impl Answer {
    pub(crate) fn new(status: u16, content_type: &str, body: impl ToString) -> Self {
        Self {
            head: Some(format!("{status} X\r\ncontent-type: {content_type}")),
            body: body.to_string(),
            end: End::Proper,
        }
    }

    pub(crate) fn json(status: u16, body: impl ToString) -> Self {
        Self::new(status, "application/json", body)
    }

    pub(crate) fn nothing(end: End) -> Self {
        let (head, body) = (None, String::new());
        Self { head, body, end }
    }

    pub(crate) fn header(self, line: &str) -> Self {
        let head = self.head.map(|head| format!("{head}\r\n{line}"));
        Self { head, ..self }
    }

    pub(crate) fn end(self, end: End) -> Self {
        Self { end, ..self }
    }

    fn write(&self, stream: &mut TcpStream) -> io::Result<()> {
        if let Some(head) = &self.head {
            let framing = "connection: close\r\ntransfer-encoding: chunked";
            let mut bytes = format!("HTTP/1.1 {head}\r\n{framing}\r\n\r\n").into_bytes();
            // Pieces this small split every line, and some characters.
            for piece in self.body.as_bytes().chunks(2) {
                write!(bytes, "{}\r\n", piece.len())?;
                bytes.extend([piece, b"\r\n"].concat());
            }
            if self.end == End::Proper {
                bytes.extend(b"0\r\n\r\n");
            }
            stream.write_all(&bytes)?;
        }
        if self.end == End::Stall {
            io::copy(stream, &mut io::sink())?;
        }
        Ok(())
    }
}

#[derive(Debug)]
pub(crate) struct Request {
    pub(crate) head: String,
    pub(crate) body: Value,
}

pub(crate) struct Mock {
    pub(crate) url: String,
    requests: Receiver<Request>,
}

impl Mock {
    /// Gives the answers in order, and status 418 to any further request.
    pub(crate) fn start(answers: impl IntoIterator<Item = Answer>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let mut answers = Vec::from_iter(answers).into_iter();
        let (sender, requests) = channel();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let answer = answers.next().unwrap_or(Answer::json(418, "{}"));
                let sender = sender.clone();
                thread::spawn(move || {
                    let _ = sender.send(read(&stream)?);
                    answer.write(&mut stream)
                });
            }
        });
        Self { url, requests }
    }

    /// The requests since this was last asked.
    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.try_iter().collect()
    }
}

fn read(stream: &TcpStream) -> io::Result<Request> {
    let (mut stream, mut head) = (BufReader::new(stream), String::new());
    while stream.read_line(&mut head)? > 2 {}
    let length = (head.lines()).find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    stream.read_exact(&mut body)?;
    let body = serde_json::from_slice(&body)?;
    Ok(Request { head, body })
}
