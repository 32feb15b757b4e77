import TactusConfig
import TactusCore
import TestSupport
import Testing

@MainActor
@Suite struct LayersTests {
    let directory: TemporaryDirectory
    let sources: SettingsSources

    init() throws {
        directory = try TemporaryDirectory()
        sources = SettingsSources(
            file: try directory.write("[volume]\nmax = 80\n".utf8, to: "tactus.conf"),
            stateDirectory: directory.path / "state")
    }

    @Test func eachLaterLayerWinsAndSaysSo() throws {
        let row = Settings.keys.volumeMax.row
        #expect(sources.load().origin(of: row) == .file(sources.file, line: 2))
        try sources.overrides.set(row, to: "60")
        #expect(sources.load().volumeMax == 60)
        #expect(sources.load().origin(of: row) == .file(sources.overrides.file, line: 3))
        var flagged = sources
        flagged.commandLine = [row.name: "40"]
        #expect(flagged.load().volumeMax == 40)
        try sources.overrides.set(row, to: nil)
        #expect(sources.load().volumeMax == 80)
        #expect(Files.text(sources.file) == "[volume]\nmax = 80")
    }

    @Test(arguments: ["a # b", "\"quoted\"", "#", "a\" # b", "'", "“x”", "é=[x]"])
    func anyValueComesBackAsItWasSet(value: String) throws {
        try sources.overrides.set(Settings.keys.mpdPassword.row, to: value)
        #expect(sources.load().mpdPassword == value)
    }

    @Test func aValueCannotSmuggleInALine() {
        #expect(throws: TactusError.self) {
            try sources.overrides.set(Settings.keys.mpdPassword.row, to: "x\nvolume.max = 100")
        }
    }

    @Test func overridesInFormatOneOpenAndKeepWhatIsUnknown() throws {
        try directory.write("tactus.format = 1\nvolume.max = 55\nlater.thing = 1\n".utf8, to: "state/settings.conf")
        try sources.overrides.set(Settings.keys.uiScale.row, to: "2")
        #expect(sources.load().volumeMax == 55)
        #expect(Files.text(sources.overrides.file)?.contains("later.thing = 1") == true)
    }

    @Test func aChangeThatCannotBeSavedStillHolds() async throws {
        try directory.write([], to: "state")
        let store = SettingsStore(sources: sources, clock: ManualClock())
        await #expect(throws: TactusError.self) { try await store.set(Settings.keys.volumeMax.row, to: "20") }
        #expect(store.settings.volumeMax == 20)
    }
}
