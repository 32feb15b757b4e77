import Glibc
import TactusCore
import TactusDecoding
import TestSupport
import Testing

/// Against real servers, on loopback.
@Suite(.needsFFmpeg) struct RadioServerTests {
    private let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    /// Starts a server, and waits until its port is taken.
    private func start(_ command: String, port: UInt16) throws -> ChildProcess {
        let server = try launch(command)
        let listening = ":" + [UInt8(port >> 8), UInt8(port & 255)].map(\.hexDigits).joined() + " 00000000:0000 0a"
        try #require(waitUntil { Files.text("/proc/net/tcp")?.lowercased().contains(listening.lowercased()) == true })
        return server
    }

    private func launch(_ command: String) throws -> ChildProcess {
        try ChildProcess("sh", arguments: ["-c", "cd \(directory.path) && exec \(command) </dev/null >/dev/null 2>&1"])
    }

    @Test(.enabled(if: Fixtures.hasTool("openssl"), "needs openssl"))
    func certificatesAreVerifiedOnEveryPath() throws {
        for name in ["localhost", "elsewhere"] {
            let request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=\(name)"
            try #require(launch("\(request) -keyout \(name).key -out \(name).pem").wait() == .exited(0))
        }
        _ = try directory.sweep("a.mp3")
        let port = try LoopbackServer.freePort()
        let otherPort = try LoopbackServer.freePort()
        let servers = try [("localhost", port), ("elsewhere", otherPort)].map { name, port in
            try start("openssl s_server -WWW -accept 127.0.0.1:\(port) -cert \(name).pem -key \(name).key", port: port)
        }
        let secure = "https://localhost:\(port)/a.mp3"
        let plain = try LoopbackServer { request, client in
            guard request.path != "/redirect" else { return client.begin("HTTP/1.0 302 Found", "Location: \(secure)") }
            let segments = "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n\(secure)\n#EXT-X-ENDLIST\n"
            client.begin()
            client.send(Array((request.path == "/a.m3u8" ? segments : secure).utf8))
        }
        let untrusted = MediaError.untrustedCertificate
        for address in [secure] + ["/redirect", "/a.m3u8", "/a.m3u"].map({ plain.address + $0 }) {
            try openStation(at: address, certificateAuthorityFile: directory.path / "localhost.pem").decode(seconds: 1)
            #expect(throws: untrusted, "\(address)") { try openStation(at: address) }
        }
        #expect(throws: untrusted, "a trusted certificate for another name") {
            try openStation(
                at: "https://localhost:\(otherPort)/a.mp3", certificateAuthorityFile: directory.path / "elsewhere.pem")
        }

        var options = StreamDecoder.Options()
        options.http.isClockTrusted = { false }
        options.initialRetryDelay = .milliseconds(10)
        options.startupTimeout = .zero
        #expect(throws: MediaError.clockNotSet) { try StreamDecoder(secure, options: options) { true } }
        // The certificate becomes valid for the third attempt, as it would when the clock is set.
        let authorities = try directory.write(Files.read(directory.path / "elsewhere.pem"), to: "authorities.pem")
        let validAuthorities = try Files.read(directory.path / "localhost.pem")
        let redirector = try LoopbackServer { request, client in
            if request.number == 2 { try? Files.replace(authorities, with: validAuthorities) }
            client.begin("HTTP/1.0 302 Found", "Location: \(secure)")
        }
        options.http.certificateAuthorityFile = authorities
        options.startupTimeout = .seconds(60)
        try StreamDecoder(redirector.address, options: options) { true }.decode(seconds: 1)
        #expect(redirector.requests.count == 3)
        withExtendedLifetime((servers, plain)) {}
    }

    @Test(.enabled(if: Fixtures.hasTool("icecast2") && Fixtures.hasTool("curl"), "needs icecast2 and curl"))
    func aStationSurvivesARestartOfIcecast() throws {
        let port = try LoopbackServer.freePort()
        let owner = getuid() == 0 ? "<changeowner><user>nobody</user><group>nogroup</group></changeowner>" : ""
        let configuration = """
            <icecast>
              <hostname>localhost</hostname>
              <listen-socket><port>\(port)</port><bind-address>127.0.0.1</bind-address></listen-socket>
              <authentication><source-password>test</source-password></authentication>
              <logging><accesslog>-</accesslog><errorlog>-</errorlog></logging>
              <paths><webroot>/usr/share/icecast2/web</webroot><adminroot>/usr/share/icecast2/admin</adminroot></paths>
              <security>\(owner)</security>
            </icecast>
            """
        try directory.write(configuration.utf8, to: "icecast.xml")
        func broadcast(_ title: String) throws -> [ChildProcess] {
            let server = try start("icecast2 -c icecast.xml", port: port)
            let source = try launch(
                "ffmpeg -readrate 4 -f lavfi -i sine -f mp3 icecast://source:test@127.0.0.1:\(port)/live")
            let update = "http://source:test@127.0.0.1:\(port)/admin/metadata?mount=/live&mode=updinfo&song=\(title)"
            try #require(
                waitUntil { try ChildProcess.run("curl", ["-sf", "--noproxy", "*", Path(update)]).succeeded })
            return [server, source]
        }

        let first = try broadcast("Before")
        let station = try openStation(at: "http://127.0.0.1:\(port)/live")
        try station.decode(untilTitle: "Before")
        for process in first {
            process.send(SIGKILL)
            _ = process.wait()
        }
        let second = try broadcast("After")
        try station.decode(untilTitle: "After")
        try station.decode(seconds: 1)
        withExtendedLifetime(second) {}
    }
}
