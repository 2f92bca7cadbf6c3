//! The server of `yitu rules watch --web`. The page itself is tested in a browser, by `src/audit/page/check`.

use std::io::Write;
use std::net::TcpStream;

use crate::audit::cafe;

#[test]
fn it_answers_only_its_own_page_and_within_limits() {
    let sandbox = cafe();
    let server = sandbox.start(&["rules", "watch", "coffee", "--web", "--format", "json"]);
    let url = server.next_json()["url"].as_str().unwrap().to_owned();
    let host = url.trim_start_matches("http://").trim_end_matches('/');
    assert!(host.starts_with("127.0.0.1:"));
    let send = |line: &str, headers: &str, body: &str| {
        let mut stream = TcpStream::connect(host).unwrap();
        stream
            .write_all(format!("{line} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes())
            .unwrap();
        std::io::read_to_string(stream).unwrap()
    };
    let (own, call) = (
        format!("Host: {host}"),
        r#"{"pack": "coffee", "text": "large"}"#,
    );
    let read = send(
        "POST /read",
        &format!(
            "{own}\r\nOrigin: http://{host}\r\nContent-Length: {}",
            call.len()
        ),
        call,
    );
    assert!(read.contains("coffee.large"), "{read}");
    for (line, headers, status) in [
        ("GET /", own.clone(), "200"),
        ("GET /", "Host: localhost.example".into(), "403"),
        ("GET /", "Accept: */*".into(), "403"),
        (
            "POST /state",
            format!("{own}\r\nOrigin: http://example.com"),
            "403",
        ),
        ("POST /state", format!("{own}\r\nOrigin: null"), "403"),
        (
            "POST /read",
            format!("{own}\r\nContent-Length: 20000000"),
            "413",
        ),
        ("POST /read", own.clone(), "400"),
        ("GET /.yitu/rules/coffee/order.ron", own.clone(), "404"),
        ("PUT /", own.clone(), "405"),
    ] {
        assert_eq!(&send(line, &headers, "")[9..12], status, "{line} {headers}");
    }
}
