import TactusControl
import TactusCore
import TactusPlayerAPI
import TactusReplyMapping

@testable import TactusMPD

extension FuzzFixture {
    /// Renders the player's state and sends commands, since an invalid value traps only where it is used.
    func exerciseState() async throws {
        let commands: [Command] = [
            .seek(.fraction(0.5)), .seek(.offset(10)), .next, .previous, .pause, .changeVolume(by: 100),
        ]
        for command in commands {
            try renderState()
            player.send(command)
            await runPendingTasks()
        }
    }

    func renderState() throws {
        _ = kiosk.window.describeViews()
        _ = try JSON(parsing: StatusReply(player.status).jsonText.utf8)
    }

    /// Sends `input` to `server` as one MPD client, and returns the replies.
    func exchange(_ input: [UInt8], with server: MPDServer) async throws -> [UInt8] {
        try await exchange(input) { socket in
            let client = try MPDClientHandle(
                socket: socket, server: server, policy: services.session(for: .guest).policy)
            Thread.start("mpd-client") { MPDSession(client: client, password: "").serve() }
        }
    }

    func makeMPDServer() -> MPDServer {
        MPDServer(
            session: services.session(for: .guest), localLibrary: { [library] in library.access }, covers: covers,
            loop: loop)
    }
}
