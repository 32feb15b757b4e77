import TactusCore
import TestSupport

/// Headless Chromium with one page, driven through the DevTools protocol.
final class Chromium: Browser {
    private let directory: TemporaryDirectory
    private let process: ChildProcess
    private let requests: FileDescriptor
    private let replies: FileDescriptor
    private var received: [UInt8] = []
    private var lastID = 0
    private var session = JSON.null

    /// - Parameter resolvesLocalNames: Whether each name that ends in `.local` resolves to 127.0.0.1.
    init(opening url: String = "about:blank", windowWidth: Int = 390, resolvesLocalNames: Bool = false) throws {
        let input = try FileDescriptor.pipe()
        let output = try FileDescriptor.pipe()
        (requests, replies) = (input.writer, output.reader)
        directory = try TemporaryDirectory()
        // Chromium listens on descriptor 3 and answers on 4. The resolver rule keeps it off the network.
        let rules = (resolvesLocalNames ? "MAP *.local 127.0.0.1, " : "") + "MAP * ~NOTFOUND, EXCLUDE 127.0.0.*"
        let script: Path = """
            exec chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --disable-background-networking \
                --no-proxy-server --host-resolver-rules='\(rules)' --remote-debugging-pipe \
                --user-data-dir="$HOME" --window-size=\(windowWidth),800 3<&0 4>&1 </dev/null >/dev/null 2>&1
            """
        process = try ChildProcess(
            "sh", arguments: ["-c", script], environment: ["HOME": directory.path], input: input.reader,
            output: output.writer)
        let page = try call("Target.createTarget", ["url": url])["targetId"]
        session = try call("Target.attachToTarget", ["targetId": page, "flatten": true])["sessionId"]
    }

    deinit {
        session = .null
        _ = try? call("Browser.close", [:])
        process.wait(timeout: .seconds(10))
    }

    func evaluate(_ script: String) throws -> JSON {
        try call("Runtime.evaluate", ["expression": script, "returnByValue": true, "awaitPromise": true])["result"][
            "value"]
    }

    func navigate(to url: String) throws { try call("Page.navigate", ["url": url]) }

    func resize(width: Int, height: Int) throws {
        try call(
            "Emulation.setDeviceMetricsOverride",
            ["width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 900])
    }

    func drag(from start: Point, to end: Point) throws {
        for (type, point) in [("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)] {
            try call(
                "Input.dispatchMouseEvent",
                ["type": type, "x": point.x, "y": point.y, "button": "left", "clickCount": 1])
        }
    }

    func enter(_ text: String, into selector: String) throws {
        _ = try evaluate("(input => { input.focus(); input.select(); })(document.querySelector(\(selector.json)))")
        try call("Input.insertText", ["text": text])
    }

    func choose(_ files: [Path], in selector: String) throws {
        let input = try call("Runtime.evaluate", ["expression": "document.querySelector(\(selector.json))"])
        try call("DOM.setFileInputFiles", ["files": files, "objectId": input["result"]["objectId"]])
    }

    func captureScreenshot() throws -> String? { try call("Page.captureScreenshot", [:])["data"].string }

    func emulateColorScheme(_ name: String) throws {
        let feature: JSON = ["name": "prefers-color-scheme", "value": name]
        try call("Emulation.setEmulatedMedia", ["features": [feature]])
    }

    @discardableResult
    func call(_ method: String, _ parameters: JSON) throws -> JSON {
        lastID += 1
        var request = ["id": lastID.json, "method": method.json, "params": parameters]
        if session != .null { request["sessionId"] = session }
        try requests.write(JSON.object(request).description.utf8 + [0])
        while true {
            let message = try nextMessage()
            if message["id"].int == lastID { return message["result"] }
        }
    }

    private func nextMessage() throws -> JSON {
        while !received.contains(0) {
            let bytes = replies.waitUntilReadable(timeout: .seconds(120)) ? try replies.read(upTo: 1 << 16) : []
            guard !bytes.isEmpty else { throw TactusError("Chromium does not answer") }
            received += bytes
        }
        let message = received.prefix { $0 != 0 }
        received.removeFirst(message.count + 1)
        return try JSON(parsing: message)
    }
}
