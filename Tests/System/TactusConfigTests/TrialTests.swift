import TactusConfig
import TactusCore
import TestSupport
import Testing

@MainActor
struct TrialTests {
    @Test(arguments: [false, true]) func aValueOnTrialLastsOnlyIfItIsSet(isKept: Bool) async throws {
        let (directory, loop, clock) = (try TemporaryDirectory(), try EventLoop(), ManualClock())
        let sources = SettingsSources(file: try directory.write([], to: "tactus.conf"), stateDirectory: directory.path)
        let (store, row) = (SettingsStore(sources: sources, clock: clock), Settings.keys.uiScale.row)
        try store.applyTemporarily(row, as: "2", for: .seconds(15))
        try await loop.waitUntil { store.settings.uiScale == 2 }
        #expect(sources.load().uiScale == nil, "a power cut would undo it")
        if isKept { try await store.set(row, to: "2") }
        clock.advance(by: .seconds(15))
        await store.reload()
        #expect(store.settings.uiScale == (isKept ? 2 : nil))
    }
}
