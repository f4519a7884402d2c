//! What a page on another site can make a browser send decides nothing, even with the token.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

struct Shop(Child);

impl Drop for Shop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn only_the_shops_own_page_can_approve() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shop"));
    command.args(["web", "--port", "0"]).stderr(Stdio::piped());
    let mut shop = Shop(command.spawn().unwrap());
    let mut log = BufReader::new(shop.0.stderr.take().unwrap()).lines();
    let line = log.next().unwrap().unwrap();
    let own = line.split('/').nth(2).unwrap();
    let send = |method: &str, host: &str, kind: &str, body: &Value| {
        let (mut stream, body) = (TcpStream::connect(own).unwrap(), body.to_string());
        let head = format!(
            "host: {host}\r\ncontent-type: {kind}\r\ncontent-length: {}",
            body.len()
        );
        let request = format!("{method} /chat HTTP/1.0\r\n{head}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert!(!response.contains("access-control-allow"), "{response}");
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head[9..12].to_owned(), body.to_owned())
    };
    let json = "application/json";
    let cards = || {
        let (_, view) = send("GET", own, json, &Value::Null);
        serde_json::from_str::<Value>(&view).unwrap()["cards"].take()
    };

    send("POST", own, json, &json!({"action": "say", "text": "Go."}));
    let before = cards();
    let approve = json!({"action": "approve", "token": before[0]["token"]});
    for (method, host, kind, status) in [
        ("POST", own, "text/plain", "415"),
        ("POST", own, "text/plain; application/json", "415"),
        ("POST", own, "application/x-www-form-urlencoded", "415"),
        ("OPTIONS", own, json, "405"),
        ("POST", "other.example", json, "403"),
        ("GET", "other.example", json, "403"),
    ] {
        assert_eq!(
            send(method, host, kind, &approve).0,
            status,
            "{method} {kind}"
        );
    }
    assert_eq!(cards(), before);
    send("POST", own, json, &approve);
    assert_eq!(cards(), json!([before[1]]));
}
