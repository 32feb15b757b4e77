import TactusCore
import Testing

@testable import TactusProvisioning

struct PanelTrialTests {
    let fixture: BoardSetupTests
    var stateDirectory: Path { fixture.host.directory.path }

    init() throws { fixture = try BoardSetupTests() }

    private func applyWithTrial(_ name: String) throws {
        try PanelTrial.record(.apply(name), board: fixture.setup, bootID: "first", in: stateDirectory) {
            _ = try fixture.apply(Path(name))
        }
    }

    private var rollback: PanelTrial.Operation? {
        PanelTrial.findPending(bootID: "second", in: stateDirectory)?.rollback
    }

    @Test func rollbackRestoresTheLastConfirmedPanel() throws {
        try fixture.apply("pi-7")
        for name in ["hdmi", "spi-3.5"] { try applyWithTrial(name) }
        #expect(PanelTrial.findPending(bootID: "first", in: stateDirectory) == nil && rollback == .apply("pi-7"))
        try applyWithTrial("pi-7")
        #expect(rollback == nil)
    }

    @Test func storedTrialAndGuideStepKeepTheirKeys() throws {
        try fixture.host.write(#"{"version":1,"before":"pi-7","tried":"hdmi","boot":"first"}"#, to: "panel-trial.json")
        #expect(rollback == .apply("pi-7"))
        try fixture.host.write(#"{"version":1,"tried":"hdmi","boot":"first"}"#, to: "panel-trial.json")
        #expect(rollback == .remove("hdmi"))
        try fixture.host.write(#"{"version":1,"step":"zone"}"#, to: "guide.json")
        #expect(GuideProgress(stateDirectory: stateDirectory).step == .zone)
    }

    @Test func rollbackOfTheFirstProfileRemovesIt() throws {
        try applyWithTrial("hdmi")
        #expect(rollback == .remove("hdmi"))
        try PanelTrial.end(in: stateDirectory)
        #expect(rollback == nil)
    }

    @Test func aSoundBoardOrARefusedPanelNeedsNoTrial() throws {
        try applyWithTrial("hifiberry-dac")
        try Files.remove(stateDirectory / "boot/firmware/config.txt")
        #expect(throws: TactusError.self) { try applyWithTrial("pi-7") }
        #expect(rollback == nil)
    }
}
