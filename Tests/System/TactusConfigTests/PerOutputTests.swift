import TactusConfig
import TactusCore
import TestSupport
import Testing

@MainActor
@Suite struct PerOutputTests {
    let directory: TemporaryDirectory
    let sources: SettingsSources
    let device = Settings.keys.audioDevice.row
    let bass = Settings.keys.audioBass.row
    let equaliser = Settings.keys.audioEQ.row

    init() throws {
        directory = try TemporaryDirectory()
        sources = SettingsSources(
            file: try directory.write("[audio]\nbass = 2\n".utf8, to: "tactus.conf"),
            stateDirectory: directory.path / "state")
    }

    @Test func eachOutputKeepsItsOwnOverThatForAll() throws {
        for (output, level) in [("hw:CARD=DAC", "5"), ("bluetooth:00:11:22:33:44:55", "-3")] {
            try sources.save(device, as: output)
            #expect(sources.load().audioBass == 2)
            try sources.save(bass, as: level)
        }
        #expect(sources.load().audioBass == -3)
        for name in ["hw:CARD=DAC,DEV=0", "DAC"] {
            try sources.save(device, as: name)
            #expect(sources.load().audioBass == 5)
        }
        try sources.save(bass, as: nil)
        #expect(sources.load().audioBass == 2 && sources.load().errors.isEmpty)
    }

    @Test func theAutomaticOutputHasThoseOfTheCardThatItFinds() async throws {
        let loop = try EventLoop()
        let store = SettingsStore(sources: sources, clock: ManualClock())
        try directory.write("audio.bass@DAC = 7\n".utf8, to: "tactus.conf")
        store.setAutomaticOutput("DAC")
        try await loop.waitUntil { store.settings.audioBass == 7 }
        store.setAutomaticOutput("Headphones")
        try await loop.waitUntil { store.settings.audioBass == 0 }
    }

    @Test func aFileWithAMistakeIsRefusedAndOneThatIsSpoiltLaterIsReported() throws {
        let (good, bad) = ("Filter: ON PK Fc 100 Hz Gain 3 dB Q 1\n", "Preamp: -1 dB\nDelay: 5 ms\n")
        let file = try directory.write(good.utf8, to: "eq.txt")
        try sources.save(equaliser, as: file.description)
        #expect(throws: TactusError.self) {
            try sources.save(equaliser, as: directory.write(bad.utf8, to: "bad.txt").description)
        }
        #expect(sources.load().equaliser.description == "peak 100 3 1")
        try directory.write(bad.utf8, to: "eq.txt")
        #expect(sources.load().equaliser.isFlat && sources.load().errors.first?.line == 2)
        #expect(sources.load().isEqualiserUnknown)
    }

    /// Nil deletes the file.
    @Test(arguments: [nil, "", "Preamp: loud\n", "\0\0\0\0\nFilter: ON PK Fc 100 Hz Gain -3 dB Q 1\n"])
    func anUnusableEqualiserFileKeepsItsLastValidContent(replacement: String?) async throws {
        let file = try directory.write("Preamp: -12 dB\nFilter: ON PK Fc 100 Hz Gain 3 dB Q 1\n".utf8, to: "eq.txt")
        try directory.write("audio.eq@DAC = \(file)\n".utf8, to: "tactus.conf")
        let loop = try EventLoop()
        let store = SettingsStore(sources: sources, clock: ManualClock())
        func expectCachedContent(in store: SettingsStore) async throws {
            store.setAutomaticOutput("DAC")
            try await loop.waitUntil { store.settings.equaliser.description == "preamp -12, peak 100 3 1" }
        }
        try await expectCachedContent(in: store)
        if let replacement { try Files.write(Array(replacement.utf8), to: file) } else { try Files.remove(file) }
        await store.reload()
        try await loop.waitUntil { store.settings.errors.map(\.file) == [file] }
        try await expectCachedContent(in: store)
        store.setAutomaticOutput("Headphones")
        try await loop.waitUntil { store.settings.equaliser.isFlat }
        try await expectCachedContent(in: store)
        let restartedSources = SettingsSources(file: sources.file, stateDirectory: sources.stateDirectory)
        try await expectCachedContent(in: SettingsStore(sources: restartedSources, clock: ManualClock()))
    }
}
