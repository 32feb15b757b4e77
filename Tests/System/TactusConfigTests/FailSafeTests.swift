import TactusCore
import TestSupport
import Testing

@testable import TactusConfig

/// Whatever befalls the settings, the box is never louder or more open than its owner left it.
@MainActor
@Suite struct FailSafeTests {
    private static let locks = [
        "volume.max": "20", "ui.visitor": "on", "ui.visitor_folder": "/srv/tour", "ui.visitor_pin": "2580",
    ]
    private let directory: TemporaryDirectory
    private let sources: SettingsSources
    private let written: [UInt8]
    private var file: Path { sources.overrides.file }

    init() throws {
        directory = try TemporaryDirectory()
        sources = SettingsSources(
            file: try directory.write([], to: "tactus.conf"), stateDirectory: directory.path / "state")
        try sources.overrides.apply(Self.locks.merging(["ui.scale": "2"]) { $1 })
        written = try Files.read(sources.overrides.file)
    }

    private func isSafe(_ settings: Settings) -> Bool {
        settings.volumeMax <= 30 && settings.uiVisitor
            && ["/srv/tour", "none"].contains(settings.uiVisitorDirectory)
            && ["2580", ""].contains(settings.uiVisitorPIN)
    }

    @Test func noCutOrBlankedStretchOpensTheBoxEvenAfterAnotherWrite() throws {
        let damaged = stride(from: 0, to: written.count - 1, by: 3).flatMap { start -> [[UInt8]] in
            let blanks = [0, 0xFF].map { (byte: UInt8) in
                Array(written[..<start]) + Array(repeating: byte, count: 40) + written.dropFirst(start + 40)
            }
            return blanks + [Array(written[..<start])]
        }
        for bytes in damaged {
            try Files.write(bytes, to: file)
            let text = String(decoding: bytes, as: UTF8.self)
            #expect(isSafe(sources.load()) && !sources.load().errors.isEmpty, "\(text)")
            try sources.overrides.set(Settings.keys.uiHint.row, to: "off")
            #expect(isSafe(sources.load()), "after a write to \(text)")
            #expect(try Files.read(file.appending(suffix: ".unreadable")) == bytes)
            try Files.remove(file.appending(suffix: ".unreadable"))
        }
    }

    @Test func theOwnerMendsOneSettingAtATime() throws {
        try Files.write([UInt8](repeating: 0, count: 99), to: file)
        try sources.overrides.set(Settings.keys.volumeMax.row, to: "60")
        #expect(sources.load().volumeMax == 60 && sources.load().uiVisitor)
        #expect(sources.load().errors.first?.description.contains("ui.visitor") == true)
        try sources.overrides.set(Settings.keys.uiVisitor.row, to: "off")
        #expect(sources.load().errors == [] && !sources.load().uiVisitor)
    }

    @Test(arguments: [("pasword = x", true), ("password x", true), ("password = x\nnonsense", false), ("", false)])
    func airPlayIsNeverOpenedByAMistake(line: String, staysOff: Bool) {
        var settings = Settings()
        settings.read(Array("[airplay]\nenabled = on\n\(line)".utf8), from: "t.conf")
        #expect(settings.mayHaveLostAirPlayPassword == staysOff)
    }

    @Test func aDamagedLineCostsOnlyThatLine() throws {
        let text = String(decoding: written, as: UTF8.self).replacing("ui.scale = 2", with: "ui.sc\0\0\0 = 2")
        try Files.write(Array(text.utf8), to: file)
        let settings = sources.load()
        for (name, value) in Self.locks { #expect(settings.text(of: try .named(name)) == value) }
        #expect(settings.errors.map(\.description) == ["\(file):3: this line is damaged."])
    }

    @Test(arguments: ["visitor_foldr = /a", "visitor_dir = /a", "visitor_folder = srv/tour", "visitor_folder /a"])
    func aMisspeltDirectoryShowsVisitorsNothing(line: String) {
        var settings = Settings()
        settings.read(Array("[ui]\nvisitor = on\n\(line)".utf8), from: "t.conf")
        #expect(settings.uiVisitorDirectory == "none")
    }

    @Test(arguments: ["visitor_pin = 12", "pin = 2580", "visitor_code = 2580"])
    func aMisspeltPINShutsOutAnOlderOne(line: String) {
        var settings = Settings()
        settings.read(Array("[ui]\nvisitor_pin = 1111\n\(line)".utf8), from: "t.conf")
        #expect(settings.uiVisitorPIN == "")
    }

    @Test func aConfigurationFileThatGoesMissingLocksTheKiosk() throws {
        try Files.remove(file)
        try Files.remove(sources.file)
        #expect(isSafe(SettingsStore(sources: sources, clock: ManualClock()).settings))
    }

    @Test(arguments: [String(repeating: "x", count: 300_000), "a\u{200b}b"])
    func whatCouldNotBeReadBackIsRefused(password: String) async throws {
        let store = SettingsStore(sources: sources, clock: ManualClock())
        await #expect { try await store.set(Settings.keys.mpdPassword.row, to: password) } throws: {
            TactusError($0).code == .usage
        }
        #expect(store.settings.mpdPassword == "")
        #expect(try Files.read(file) == written)
    }

    @Test func concurrentChangesAreAllSavedEvenIfTheirTasksAreCancelled() async throws {
        let store = SettingsStore(sources: sources, clock: ManualClock())
        let keys = Settings.keys
        var finishedCount = 0
        for (row, value) in [(keys.volumeMax.row, "10"), (keys.uiScale.row, "3"), (keys.volumeMax.row, "20")] {
            Task {
                try await store.set(row, to: value)
                finishedCount += 1
            }.cancel()
        }
        try await EventLoop().waitUntil { finishedCount == 3 }
        #expect(store.settings.volumeMax == 20 && store.settings.uiScale == 3 && store.unsaved.isEmpty)
        #expect(sources.load() == store.settings)
    }

    @Test func aFailedSaveIsRetriedAtShutdown() async throws {
        let store = SettingsStore(sources: sources, clock: ManualClock())
        try Files.createDirectory(file.appending(suffix: ".new") / "obstacle")
        await #expect(throws: TactusError.self) { try await store.set(Settings.keys.volumeMax.row, to: "10") }
        try Files.removeTree(file.appending(suffix: ".new"))
        store.finishSaving(timeout: .seconds(60))
        #expect(sources.load().volumeMax == 10)
    }

    @Test func aFailedSaveIsTriedAgain() async throws {
        let (loop, clock) = (try EventLoop(), ManualClock())
        let store = SettingsStore(sources: sources, clock: clock)
        try Files.createDirectory(file.appending(suffix: ".new") / "obstacle")
        await #expect(throws: TactusError.self) { try await store.set(Settings.keys.volumeMax.row, to: "10") }
        await #expect(throws: TactusError.self) { try await store.set(Settings.keys.uiScale.row, to: nil) }
        #expect(store.saver.error != nil && store.settings.volumeMax == 10)

        try Files.removeTree(file.appending(suffix: ".new"))
        clock.advance(by: Saver.retryDelay)
        try await loop.waitUntil { store.saver.error == nil && store.settings.uiScale == nil }
        #expect(sources.load().volumeMax == 10)
    }
}
