import TactusConfig
import TactusControlRoutes
import TactusCore
import TactusReplyMapping

@testable import TactusControl

/// The input of one control socket client. Settings are saved but not applied, so none opens a device.
struct ControlTarget: FuzzTarget {
    private let fixture: FuzzFixture
    private let routes = ControlRoutes()

    init(directory: Path) throws {
        fixture = try FuzzFixture(directory: directory)
        try Files.write([], to: directory / "tactus.conf")
        let sources = SettingsSources(file: directory / "tactus.conf", stateDirectory: fixture.stateDirectory)
        let session = fixture.services.session(for: .owner)
        routes.addSettingsRoutes(store: SettingsStore(sources: sources, clock: fixture.loop))
        routes.addStatusRoutes(session: session, changes: Signal()) { StatusReply(session.queue.status) }
        routes.addPlayerRoutes(session: session)
        routes.addLibraryRoutes(session: session, provider: fixture.library)
        routes.addLogRoutes()
        routes.addTouchRoutes(kiosk: fixture.kiosk) {}
        routes.addScreenRoutes(kiosk: fixture.kiosk, clock: fixture.clock)
    }

    var seeds: [[UInt8]] {
        [
            "version|status|logs 1000|status watch",
            "play|seek 1:23|seek +30|seek 50%25|next|previous|toggle|pause|stop",
            "volume 40|volume -5|mute on|shuffle toggle|repeat all|sleep 90s|clock advance 100",
            "play /a%20b|queue add /a|queue next /b|queue move 0 2|queue remove 1|queue play 1|queue list 1|queue clear",
            "config set volume.max 70|config get volume.max|config unset volume.max|config reload|config sources",
            "config show", "library status|library artists 0|library albums 0 Tern|library problems 0|library scan",
            "library search 0 10 water|library play water",
            "playlist save a replace|playlist add a /a|playlist remove a 1|playlist rename a b|playlist delete b",
            "playlist save a|playlist list 0|playlist show 0 a|playlist play a",
            "radio add A http://a.invalid/b|radio import /a|radio list 0|radio play A|radio remove A",
            "touch down 100 200 1|touch move 150 200 1|touch up 150 200 1|touch cancel 0 0|touch tap 160 120",
            "touch view play|ui|hit-areas off|screen on|screenshot hit-areas",
        ].map { ($0.replacing("|", with: "\n") + "\n").bytes }
    }

    func run(_ input: [UInt8]) async throws -> Bool {
        try await fixture.reset()
        var session: ControlSession?
        defer { session?.close() }
        // `status watch` replies until the client disconnects.
        var rest = try await fixture.exchange(input, closingAfter: #""more":true"#) {
            session = ControlSession(Connection($0, loop: fixture.loop), routes: routes, loop: fixture.loop)
        }[...]
        var replies: [JSON] = []
        while let end = rest.firstIndex(of: 0x0A) {
            let reply = try JSON(parsing: rest[..<end])
            replies.append(reply)
            rest = rest[end...].dropFirst(1 + (reply["bytes"].int ?? 0))
        }
        let isAnswered = replies.count == input.count { $0 == 0x0A } || replies.contains { $0["more"].bool == true }
        try require(isAnswered, "each request has one reply")
        return replies.allSatisfy { $0["ok"].bool == true }
    }
}
