//! Drives headless Chromium through its DevTools protocol, on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{Sandbox, have, wait_until};

/// Without the cache of visited pages, Back loads a page anew, as it does whenever that cache is full.
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --disable-features=BackForwardCache \
                     --remote-debugging-pipe";
/// Chromium reads its commands from descriptor 3, and answers on 4.
const LAUNCH: &str = r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
/// Only there to end a broken test.
const PATIENCE: Duration = Duration::from_secs(120);
/// The keys that the tests press, with their codes.
const KEYS: [(&str, u32); 9] = [
    ("Tab", 9),
    ("Enter", 13),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("v", 86),
];
const CONTROL: u32 = 2;
const SHIFT: u32 = 8;
/// More than any test's page has things to stop at.
const MOST_TABS: usize = 60;

pub(super) struct Browser<'a> {
    sandbox: &'a Sandbox,
    child: Child,
    messages: Receiver<Value>,
    commands_sent: u64,
    session: Option<Value>,
}

impl<'a> Browser<'a> {
    /// Nothing, if Chromium is not installed.
    pub(super) fn start(sandbox: &'a Sandbox) -> Option<Self> {
        if !have(&["chromium"]) {
            return None;
        }
        let mut command = sandbox.program("sh");
        command.args(["-c", LAUNCH, "sh"]).args(FLAGS.split_whitespace());
        command.arg(format!("--user-data-dir={}", sandbox.path("user").display()));
        // Chromium's sandbox refuses root, and every other user keeps it.
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = channel();
        let replies = BufReader::new(child.stdout.take().unwrap()).split(0).map_while(Result::ok);
        std::thread::spawn(move || {
            replies
                .map(|reply| serde_json::from_slice(&reply).unwrap())
                .try_for_each(|reply| sender.send(reply))
        });
        let mut browser = Self { sandbox, child, messages, commands_sent: 0, session: None };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached =
            browser.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }));
        browser.session = Some(attached["sessionId"].clone());
        browser.call("Runtime.enable", json!({}));
        browser.resize(1200);
        Some(browser)
    }

    fn send(&mut self, method: &str, params: Value) -> std::io::Result<()> {
        self.commands_sent += 1;
        let mut command = json!({ "id": self.commands_sent, "method": method, "params": params });
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        write!(self.child.stdin.as_ref().unwrap(), "{command}\0")
    }

    /// Fails the test if a page's script has thrown meanwhile. While a page is being left, the result may be null.
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params).unwrap();
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).expect("Chromium answers");
            assert_ne!(message["method"], "Runtime.exceptionThrown", "{message}");
            if message["id"] == self.commands_sent {
                return message["result"].take();
            }
        }
    }

    pub(super) fn resize(&mut self, width: u32) {
        let screen = json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    pub(super) fn prefer(&mut self, colours: &str) {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": colours }] });
        self.call("Emulation.setEmulatedMedia", features);
    }

    /// The value of an expression, which may use what `probe.js` defines.
    #[track_caller]
    pub(super) fn value(&mut self, expression: &str) -> Value {
        let expression = format!("{{ {}\n{expression} }}", include_str!("probe.js"));
        let mut reply =
            self.call("Runtime.evaluate", json!({ "expression": expression, "returnByValue": true }));
        assert!(reply["exceptionDetails"].is_null(), "{}", reply["result"]);
        reply["result"]["value"].take()
    }

    pub(super) fn wait_for(&mut self, condition: &str) {
        wait_until(condition, || self.value(condition) == true);
    }

    fn wait_for_page(&mut self, name: &str) {
        self.wait_for(&format!(
            "location.pathname.endsWith('/{name}') && document.readyState === 'complete'"
        ));
    }

    /// A file of the sandbox.
    pub(super) fn open(&mut self, name: &str) {
        let url = format!("file://{}", self.sandbox.path(name).display());
        self.call("Page.navigate", json!({ "url": url }));
        self.wait_for_page(name);
    }

    pub(super) fn go_back_to(&mut self, name: &str) {
        self.value("history.back()");
        self.wait_for_page(name);
        // A form is filled in again only after the page has loaded.
        let later = "new Promise(resolve => setTimeout(resolve, 300))";
        self.call("Runtime.evaluate", json!({ "expression": later, "awaitPromise": true }));
    }

    /// Keys with spaces between, such as `End Shift+ArrowUp`.
    pub(super) fn press(&mut self, keys: &str) {
        for chord in keys.split(' ') {
            let (modifiers, key) = match chord.split_once('+') {
                Some(("Shift", key)) => (SHIFT, key),
                Some((_, key)) => (CONTROL, key),
                None => (0, chord),
            };
            let (_, code) = KEYS.into_iter().find(|&(known, _)| known == key).unwrap();
            let text = if key == "Enter" { "\r" } else { "" };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "modifiers": modifiers, "text": text });
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    /// Presses Tab until what has the focus fits the selector.
    #[track_caller]
    pub(super) fn tab_to(&mut self, selector: &str) {
        let has_arrived = format!("document.activeElement.matches({})", json!(selector));
        for _ in 0..MOST_TABS {
            self.press("Tab");
            if self.value(&has_arrived) == true {
                return;
            }
        }
        panic!("Tab never reaches {selector}");
    }

    /// In the middle of the first element that fits the selector.
    pub(super) fn click(&mut self, selector: &str) {
        let middle = self.value(&format!("middle({})", json!(selector)));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": middle[0], "y": middle[1], "button": "left", "buttons": 1, "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// What Ctrl+V gives another page.
    pub(super) fn pasted(&mut self) -> Value {
        let listener = "event.preventDefault(); window.pasted = event.clipboardData.getData('text/plain')";
        self.sandbox.write("paste.html", format!("<textarea onpaste=\"{listener}\"></textarea>"));
        self.open("paste.html");
        self.tab_to("textarea");
        self.press("Control+v");
        self.wait_for("'pasted' in window");
        self.value("window.pasted")
    }
}

impl Drop for Browser<'_> {
    fn drop(&mut self) {
        self.session = None;
        // It may have ended already, and then there is nothing left to do.
        let _ = self.send("Browser.close", json!({}));
        let _ = self.child.wait();
    }
}
