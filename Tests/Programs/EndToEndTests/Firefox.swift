import TactusCore
import TestSupport

/// Headless Firefox in its light colour scheme, driven through the Marionette protocol.
final class Firefox: Browser {
    /// The member that identifies an element, as the WebDriver standard names it.
    private static let elementKey = "element-6066-11e4-a52e-4f735466cecf"

    private let directory: TemporaryDirectory
    private let process: ChildProcess
    private let socket: FileDescriptor
    private var received: [UInt8] = []
    private var lastID = 0

    init() throws {
        directory = try TemporaryDirectory()
        // With the port 0, Firefox chooses one and writes it to `MarionetteActivePort`. Without DNS it stays offline.
        let preferences: KeyValuePairs = [
            "marionette.port": "0", "network.dns.disabled": "true", "network.proxy.type": "0",
            "fission.autostart": "false",
            "network.captive-portal-service.enabled": "false", "network.connectivity-service.enabled": "false",
            "dom.ipc.processPrelaunch.enabled": "false", "layout.css.prefers-color-scheme.content-override": "1",
        ]
        try directory.write(preferences.map { "user_pref(\"\($0)\", \($1));\n" }.joined().utf8, to: "user.js")
        process = try ChildProcess(
            "sh", arguments: ["-c", #"exec firefox-esr --headless --marionette --profile "$HOME" >/dev/null 2>&1"#],
            environment: ["HOME": directory.path])
        let portFile = directory.path / "MarionetteActivePort"
        _ = waitUntil(timeout: .seconds(120)) { Files.text(portFile)?.isEmpty == false }
        guard let port = Files.text(portFile).flatMap({ Int($0.trimmed) }) else {
            throw TactusError("Firefox did not write \(portFile)")
        }
        socket = try LoopbackPort.connect(to: port)
        _ = try readMessage()
        try call("WebDriver:NewSession", [:])
    }

    deinit {
        _ = try? call("Marionette:Quit", ["flags": ["eForceQuit"]])
        process.wait(timeout: .seconds(10))
    }

    func navigate(to url: String) throws { try call("WebDriver:Navigate", ["url": url]) }

    func resize(width: Int, height: Int) throws {
        try call("WebDriver:SetWindowRect", ["width": width, "height": height])
    }

    func evaluate(_ script: String) throws -> JSON {
        let parameters: JSON = ["script": "return " + script, "args": [JSON]()]
        return (try? call("WebDriver:ExecuteScript", parameters))?["value"] ?? .null
    }

    func drag(from start: Point, to end: Point) throws {
        let actions: [JSON] = [
            ["type": "pointerMove", "x": Int(start.x), "y": Int(start.y)], ["type": "pointerDown", "button": 0],
            ["type": "pointerMove", "x": Int(end.x), "y": Int(end.y)], ["type": "pointerUp", "button": 0],
        ]
        let mouse: JSON = ["type": "pointer", "id": "mouse", "actions": actions]
        try call("WebDriver:PerformActions", ["actions": [mouse]])
    }

    func enter(_ text: String, into selector: String) throws {
        let id = try findElement(selector)
        try call("WebDriver:ElementClear", ["id": id])
        try call("WebDriver:ElementSendKeys", ["id": id, "text": text])
    }

    func choose(_ files: [Path], in selector: String) throws {
        let text = files.map(\.description).joined(separator: "\n")
        try call("WebDriver:ElementSendKeys", ["id": findElement(selector), "text": text])
    }

    func captureScreenshot() throws -> String? { try call("WebDriver:TakeScreenshot", ["full": false])["value"].string }

    private func findElement(_ selector: String) throws -> JSON {
        try call("WebDriver:FindElement", ["using": "css selector", "value": selector])["value"][Self.elementKey]
    }

    /// Sends `[0, ID, COMMAND, PARAMETERS]`, and returns the result in the reply `[1, ID, ERROR, RESULT]`.
    @discardableResult
    private func call(_ command: String, _ parameters: JSON) throws -> JSON {
        lastID += 1
        let request = JSON.array([0.json, lastID.json, command.json, parameters]).description
        try socket.write(Array("\(request.utf8.count):\(request)".utf8))
        let reply = try readMessage().array ?? []
        guard reply.count == 4, reply[2] == .null else { throw TactusError("\(command) failed: \(JSON.array(reply))") }
        return reply[3]
    }

    /// Reads one message, which is its length in decimal, a colon and JSON.
    private func readMessage() throws -> JSON {
        while true {
            let digits = received.prefix { $0 != UInt8(ascii: ":") }
            if let length = Int(String(decoding: digits, as: UTF8.self)), received.count > digits.count + length {
                defer { received.removeFirst(digits.count + 1 + length) }
                return try JSON(parsing: received.dropFirst(digits.count + 1).prefix(length))
            }
            let bytes = socket.waitUntilReadable(timeout: .seconds(120)) ? try socket.read(upTo: 1 << 16) : []
            guard !bytes.isEmpty else { throw TactusError("Firefox does not answer") }
            received += bytes
        }
    }
}
