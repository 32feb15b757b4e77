import CSystem
import TactusCore
import TestSupport
import Testing

struct MirrorTests {
    let kiosk: RunningKiosk
    let mirror: ChildProcess
    let url: String

    var origin: String { "http://\(url.split(separator: "/")[1])" }

    init() throws {
        let directory = try TemporaryDirectory()
        kiosk = try RunningKiosk([directory.writeTone("tone.wav", seconds: 600)], in: directory)
        let output = try FileDescriptor.pipe()
        mirror = try ChildProcess(
            Fixtures.tactus, arguments: ["mirror", "--port", "0", "--socket", kiosk.socket], output: output.writer)
        try #require(output.reader.waitUntilReadable(timeout: .seconds(60)))
        url = String(decoding: try output.reader.read(upTo: 200), as: UTF8.self).trimmed
    }

    func fetchStatusCode(of url: String, _ options: Path...) throws -> Int? {
        let curlOptions: [Path] = [
            "--silent", "--noproxy", "*", "--output", "/dev/null", "--write-out", "%{http_code}",
        ]
        return Int(try ChildProcess.run("curl", curlOptions + options + [Path(url)]).text)
    }

    @Test(.enabled(if: Fixtures.hasTool("curl")))
    func itAnswersOnlyItsOwnPageOnLoopback() throws {
        let port = try #require(url.split(separator: "/")[1].split(separator: ":").last.flatMap { UInt16($0) })
        let listening = "0100007F:" + (UInt8(port >> 8).hexDigits + UInt8(port & 0xff).hexDigits).uppercased()
        #expect(Files.text("/proc/net/tcp")?.contains(listening + " 00000000:0000 0A") == true)

        #expect(try fetchStatusCode(of: url) == 200)
        #expect(try fetchStatusCode(of: url + "screen/", "-H", "Host: localhost:9000") == 200, "through an SSH tunnel")
        #expect(try fetchStatusCode(of: url + "touch/cancel/1/1/0", "-X", "POST", "-H", "Origin: \(origin)") == 200)

        for wrong in [origin + "/", origin + "/screen/", url.dropLast(2) + "/", url.dropLast() + "0/"] {
            #expect(try fetchStatusCode(of: wrong) == 403)
        }
        for header: Path in [
            "Host: other.invalid", "Host: localhost.other.invalid", "Host: localhost:1@other.invalid",
            "Host: :localhost",
            "Origin: http://other.invalid", "Origin: null", "Origin: http://127.0.0.1:1",
        ] {
            #expect(try fetchStatusCode(of: url + "screen/", "-H", header) == 403, "\(header)")
        }
        #expect(try fetchStatusCode(of: url + "touch/down/1/1/0") == 404)
        #expect(try fetchStatusCode(of: url + "stop", "-X", "POST") == 404)
        #expect(try fetchStatusCode(of: url + "touch/down/nan/1/0", "-X", "POST") == 400)

        let second = try kiosk.attempt(["mirror", "--port", "\(port)"])
        #expect(second.termination == .exited(1) && second.standardError.contains("--port"))
        kiosk.stop()
        #expect(try fetchStatusCode(of: url + "screen/") == 503)
        #expect(try kiosk.attempt(["mirror"]).termination == .exited(3))
    }

    @Test(.enabled(if: !tactus_is_sanitized())) func itsWebServerIsConfined() throws {
        let server = try #require(ProcessUsage.family(of: Int(mirror.id)).first { $0.name == "tactus-mirror" })
        for thread in try Files.list("/proc/\(server.id)/task") {
            #expect(Files.text("/proc/\(server.id)/task/\(thread)/status")?.contains("Seccomp:\t2") == true)
        }
    }

    @Test(.enabled(if: Fixtures.hasTool("chromium")))
    func aBrowserSeesTheScreenAndItsMouseAndFingersReachTheKiosk() throws {
        // Narrower than the screen, so that the page must scale what it sends.
        let browser = try Chromium(opening: url, windowWidth: 600)
        let canvas = "document.querySelector('canvas')"
        try #require(try waitUntil(timeout: .seconds(120)) { try browser.evaluate("\(canvas).width").int == 800 })

        func point(in id: String, across: Double = 0.5) throws -> (x: Double, y: Double) {
            let frame = try #require(kiosk.view(id)["frame"].array).compactMap(\.double)
            let box = try browser.evaluate("\(canvas).getBoundingClientRect().toJSON()")
            let (left, top, scale) = (box["x"].double ?? 0, box["y"].double ?? 0, (box["width"].double ?? 0) / 800)
            #expect(scale < 1)
            return (left + (frame[0] + frame[2] * across) * scale, top + (frame[1] + frame[3] / 2) * scale)
        }
        func mouse(_ type: String, at point: (x: Double, y: Double)) throws {
            try browser.call(
                "Input.dispatchMouseEvent",
                [
                    "type": type, "x": point.x, "y": point.y, "button": "left",
                    "buttons": type == "mouseReleased" ? 0 : 1,
                ])
        }

        let play = try point(in: "play")
        try browser.call(
            "Input.dispatchTouchEvent", ["type": "touchStart", "touchPoints": [["x": play.x, "y": play.y] as JSON]])
        try browser.call("Input.dispatchTouchEvent", ["type": "touchEnd", "touchPoints": [JSON]()])
        #expect(try waitUntil { try kiosk.status["state"].string == "paused" })

        // What the page shows is live: the slider fills as far as the mouse.
        let frame = try #require(kiosk.view("scrubber")["frame"].array).compactMap(\.double)
        let row = "\(frame[0] + 10), \(frame[1] + frame[3] / 2), \(frame[2] * 0.7), 1"
        func brightness() throws -> Int {
            try browser.evaluate("Math.min(...\(canvas).getContext('2d').getImageData(\(row)).data)").int ?? 0
        }
        let idleBrightness = try brightness()
        try mouse("mousePressed", at: point(in: "scrubber", across: 0.25))
        try mouse("mouseMoved", at: point(in: "scrubber", across: 0.75))
        #expect(
            try waitUntil {
                try kiosk.run("clock", "advance", "0.1")
                return try brightness() > idleBrightness + 40
            })
        try mouse("mouseReleased", at: point(in: "scrubber", across: 0.75))
        #expect(try waitUntil { try abs((kiosk.status["position"].double ?? 0) - 450) < 5 })

        kiosk.stop()
        #expect(
            try waitUntil { try browser.evaluate("document.body.innerText").string?.contains("not running") == true })
    }
}
