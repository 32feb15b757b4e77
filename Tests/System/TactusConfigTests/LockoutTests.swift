import TactusConfig
import TactusCore
import TestSupport
import Testing

@MainActor
@Suite struct LockoutTests {
    private nonisolated static let locked = "ui.visitor_pin=2580 ui.visitor=on"

    /// `assignments` are `name=value` pairs, separated by spaces. All but the last are already in effect.
    private func isRefused(_ assignments: String, through interface: SettingsInterface) throws -> Bool {
        let changes = try assignments.split(separator: " ").map { $0.cut(at: "=") }.map {
            (row: try SettingRow.named($0.head), text: $0.tail)
        }
        var settings = Settings()
        for change in changes.dropLast() { try settings.set(change.row, to: change.text, from: .commandLine) }
        let last = try #require(changes.last)
        return (try? settings.checkLockout(setting: last.row, to: last.text, through: interface)) == nil
    }

    @Test(arguments: [
        "ui.visitor=on", "ui.visitor=yes", "\(locked) ui.visitor_pin=",
        "\(locked) ui.focus=keys ui.visitor_hides_settings=on", "\(locked) ui.visitor_hides_settings=on ui.focus=knob",
        "ui.focus=keys ui.visitor_hides_settings=on \(locked)",
    ])
    func onlyTheCommandLineMayLockTheScreen(assignments: String) throws {
        #expect(try isRefused(assignments, through: .web) && isRefused(assignments, through: .screen))
        #expect(try !isRefused(assignments, through: .commandLine))
    }

    @Test(arguments: [
        locked, "ui.visitor_pin=2580 ui.visitor_pin=", "\(locked) ui.visitor_hides_settings=on",
        "ui.visitor=on volume.max=40", "ui.visitor=on ui.visitor=off",
        "\(locked) web.listen=127.0.0.1:1 web.listen=off",
    ])
    func otherChangesAreAllowed(assignments: String) throws { #expect(try !isRefused(assignments, through: .web)) }

    @Test func theWebRemoteStaysOnWhileItIsTheLastInterface() throws {
        #expect(try isRefused("ui.visitor=on web.listen=127.0.0.1:1 web.listen=off", through: .web))
    }

    @Test func concurrentChangesCannotLockTheScreen() async throws {
        let directory = try TemporaryDirectory()
        let file = try directory.write("ui.visitor_pin = 2580\n".utf8, to: "tactus.conf")
        let loop = try EventLoop()
        let store = SettingsStore(
            sources: SettingsSources(file: file, stateDirectory: directory.path), clock: ManualClock())
        var errors: [TactusError?] = []
        for (row, text) in [(Settings.keys.uiVisitorPIN.row, ""), (Settings.keys.uiVisitor.row, "on")] {
            Task {
                do {
                    try await store.set(row, to: text, through: .web)
                    errors.append(nil)
                } catch {
                    errors.append(TactusError(error))
                }
            }
        }
        try await loop.waitUntil { errors.count == 2 }
        #expect(errors.contains { $0 != nil } && store.settings.screenLockout == nil)
    }
}
