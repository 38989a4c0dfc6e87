//! An HTTP server on loopback that answers JSON with a function.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use serde_json::{Value, json};

pub struct Request {
    pub path: String,
    pub headers: BTreeMap<String, String>,
    pub text: String,
    pub body: Value,
}

/// The status, further header lines, and the body.
pub struct Response(pub u16, pub String, pub String);

pub fn completion(message: Value, finish_reason: &str) -> Response {
    let choice = json!({ "index": 0, "message": message, "finish_reason": finish_reason });
    let usage = json!({ "prompt_tokens": 10, "completion_tokens": 3 });
    Response(
        200,
        String::new(),
        json!({ "choices": [choice], "usage": usage }).to_string(),
    )
}

pub fn saying(text: &str) -> Response {
    completion(json!({ "role": "assistant", "content": text }), "stop")
}

pub fn calling(name: &str, arguments: &str) -> Response {
    let call = json!({ "id": "c1", "type": "function", "function": { "name": name, "arguments": arguments } });
    completion(
        json!({ "role": "assistant", "content": null, "tool_calls": [call] }),
        "tool_calls",
    )
}

fn read(stream: &mut BufReader<TcpStream>) -> Option<Request> {
    let mut lines = stream
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    let path = lines.next()?.split(' ').nth(1)?.to_owned();
    let header = |line: String| {
        line.split_once(": ")
            .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
    };
    let headers = BTreeMap::from_iter(lines.filter_map(header));
    let mut text = String::new();
    stream
        .take(headers["content-length"].parse().ok()?)
        .read_to_string(&mut text)
        .ok()?;
    let body = serde_json::from_str(&text).unwrap();
    Some(Request {
        path,
        headers,
        text,
        body,
    })
}

/// Serves until the process ends, and gives its base URL.
pub fn serve(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    let answer = Arc::new(answer);
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (mut stream, answer) = (BufReader::new(stream), Arc::clone(&answer));
            std::thread::spawn(move || {
                while let Some(request) = read(&mut stream) {
                    let Response(status, headers, body) = answer(&request);
                    let length = body.len();
                    let text = format!(
                        "HTTP/1.1 {status} X\r\nContent-Length: {length}\r\n{headers}\r\n{body}"
                    );
                    let _ = stream.get_mut().write_all(text.as_bytes());
                }
            });
        }
    });
    url
}
