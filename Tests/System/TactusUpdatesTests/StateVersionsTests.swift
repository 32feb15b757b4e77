import HostTestSupport
import TactusApp
import TactusCatalogue
import TactusConfig
import TactusCore
import TestSupport
import Testing

@testable import TactusUpdates

/// The state directory of release 0.2.0 on a fake card. The program under test plays the old release.
private struct StateFixture {
    static let newerDocument = #"{"version":99,"value":{"shape":"unknown"}}"#

    let card: FakeMachine
    let state: Path
    let original: [Path: [UInt8]]

    init() throws {
        card = try FakeMachine()
        state = card.directory.path / "state"
        let source = Fixtures.checkout / "Tests/Releases/0.2.0/state"
        try #require(try ChildProcess.run("cp", ["-r", source, state]).succeeded)
        try #require(StateInspector(stateDirectory: state).findUnreadableFiles().isEmpty)
        original = try Self.readFiles(in: state)
        try startOldRelease()
    }

    static func readFiles(in directory: Path) throws -> [Path: [UInt8]] {
        let names = StateFiles(directory: directory).listNames()
        return Dictionary(uniqueKeysWithValues: try names.map { ($0, try Files.read(directory / $0)) })
    }

    var files: [Path: [UInt8]] { get throws { try Self.readFiles(in: state) } }
    var displacedDirectory: Path { state / "versions/displaced/0.10.0-20270201000000" }
    var overrides: Overrides { Overrides(stateDirectory: state) }

    func startOldRelease() throws {
        try start(.old, slot: "A", isOnTrial: false) { StateInspector(stateDirectory: $0).findUnreadableFiles() }
    }

    /// Starts a release that can read every file but `unreadableFiles`.
    @discardableResult
    func startNewRelease(unreadableFiles: [Path] = []) throws -> StateVersions {
        try start(.new, slot: "B", isOnTrial: true) { _ in unreadableFiles }
    }

    func write(_ text: String, to name: Path) throws { try card.write(text, to: "state" / name) }

    /// Rewrites files in formats that the old release cannot read, and returns their names.
    func migrate() throws -> [Path] {
        let documents: [Path] = [
            "calibration.json", "player.json", "queue", "user/alarms.json", "user/favourites.json",
        ]
        for name in documents { try write(Self.newerDocument, to: name) }
        try Database(state / "catalogue.sqlite", access: .write).execute("PRAGMA user_version = 99")
        return documents + ["catalogue.sqlite"]
    }

    @discardableResult
    private func start(
        _ release: SystemRelease, slot: String, isOnTrial: Bool, inspector: @escaping StateVersions.Inspector
    ) throws -> StateVersions {
        try card.writeSlotFiles(release, slot: slot, isOnTrial: isOnTrial)
        let versions = StateVersions(stateDirectory: state, findUnreadableFiles: inspector)
        try versions.prepare(for: try #require(SystemSlots(of: card.machine)))
        return versions
    }
}

struct StateVersionsTests {
    @Test func aLateRollbackRestoresOnlyWhatItCannotRead() throws {
        let fixture = try StateFixture()
        let versions = try fixture.startNewRelease()
        let migratedNames = try fixture.migrate()
        try Files.move(fixture.state / "user/history.json", to: fixture.state / "history.db")
        try versions.finishMigration()
        try fixture.write("#EXTM3U\n/music/new.flac\n", to: "playlists/New.m3u8")
        try fixture.write("#EXTM3U\nhttp://127.0.0.1/radio\n", to: "stations.m3u8")
        try Files.remove(fixture.state / "playlists/Short.m3u8")
        try Files.remove(fixture.state / "user/phones.json")
        let newerFiles = try fixture.files

        try fixture.startOldRelease()
        var expected = newerFiles
        for name in migratedNames + ["user/history.json"] { expected[name] = fixture.original[name] }
        #expect(try fixture.files == expected)
        #expect(StateInspector(stateDirectory: fixture.state).findUnreadableFiles().isEmpty)
        let displacedFiles = try StateFixture.readFiles(in: fixture.displacedDirectory)
        #expect(displacedFiles == newerFiles.filter { migratedNames.contains($0.key) })
    }

    @Test func aFailedTrialRestoresWhatItDamagedOrDeleted() throws {
        let fixture = try StateFixture()
        try fixture.startNewRelease()
        _ = try fixture.migrate()
        try fixture.write("\0\0\0", to: "settings.conf")
        try Files.removeTree(fixture.state / "playlists")
        // The new release crashes and starts again, which must not replace the snapshot.
        try fixture.startNewRelease()
        try fixture.startOldRelease()
        #expect(try fixture.files == fixture.original)
    }

    @Test func aRollbackKeepsEachSettingThatItUnderstands() throws {
        let fixture = try StateFixture()
        try fixture.overrides.replaceValues([("volume.max", "60"), ("ui.meters", "vu")])
        try fixture.startNewRelease().finishMigration()
        try fixture.overrides.replaceValues([("volume.max", "45"), ("ui.meters", "hologram"), ("ui.visitor_age", "7")])

        try fixture.startOldRelease()
        let values = try #require(fixture.overrides.readValues())
        #expect(values["volume.max"] == "45")
        #expect(values["ui.meters"] == "vu")
        #expect(values["ui.visitor_age"] == nil)
        let displacedSettings = UpdateRecord.read(in: fixture.state).displacement?.settings ?? []
        #expect(displacedSettings.map(\.newerValue).sorted() == ["7", "hologram"])
    }

    @Test func theNextUpdatePutsBackWhatTheOldReleaseLeftUnchanged() throws {
        let fixture = try StateFixture()
        try fixture.startNewRelease().finishMigration()
        _ = try fixture.migrate()
        try fixture.startOldRelease()
        let changedAlarms = #"{"version":1,"value":[]}"#
        try fixture.write(changedAlarms, to: "user/alarms.json")
        let filesBeforeUpdate = try fixture.files

        try fixture.startNewRelease().finishMigration()
        #expect(Files.text(fixture.state / "user/favourites.json") == StateFixture.newerDocument)
        #expect(Files.text(fixture.state / "user/alarms.json") == changedAlarms)
        let supersededDirectory = fixture.displacedDirectory.appending(suffix: ".unreadable")
        #expect(Files.text(supersededDirectory / "user/alarms.json") == StateFixture.newerDocument)
        try fixture.startOldRelease()
        #expect(try fixture.files == filesBeforeUpdate)
    }

    @Test func aRollbackThatAPowerCutInterruptedIsFinished() throws {
        let fixture = try StateFixture()
        try fixture.startNewRelease().finishMigration()
        _ = try fixture.migrate()
        try Files.move(fixture.state / "queue", to: fixture.displacedDirectory / "queue")
        try fixture.startOldRelease()
        #expect(try fixture.files == fixture.original)
        try fixture.startNewRelease()
        #expect(Files.text(fixture.state / "queue") == StateFixture.newerDocument)
    }

    @Test func aRepeatedRollbackKeepsTheDisplacedSettings() throws {
        let fixture = try StateFixture()
        try fixture.startNewRelease().finishMigration()
        _ = try fixture.migrate()
        try fixture.overrides.replaceValues([("ui.meters", "hologram")])
        try fixture.startOldRelease()
        let displacement = UpdateRecord.read(in: fixture.state).displacement
        // This is the state after a power cut before the rollback's last write.
        try UpdateRecord.update(in: fixture.state) { $0.lastRelease = .new }
        try fixture.startOldRelease()
        #expect(displacement?.settings.map(\.newerValue) == ["hologram"])
        #expect(UpdateRecord.read(in: fixture.state).displacement == displacement)
    }

    @Test func aReleaseThatCannotReadOrCopyTheStateDoesNotStart() throws {
        let fixture = try StateFixture()
        try UpdateRecord.update(in: fixture.state) {
            $0.trial = .init(release: .new, notes: "", hadDisplay: true, unreadableFiles: ["books.json"])
        }
        #expect(
            errorDescription { try fixture.startNewRelease(unreadableFiles: ["queue"]) }.contains("cannot read queue"))
        try fixture.write("", to: "versions")
        #expect(throws: SystemError.self) { try fixture.startNewRelease() }
        try Files.remove(fixture.state / "versions")
        try fixture.startNewRelease(unreadableFiles: ["books.json"])
        #expect(try fixture.files == fixture.original)
    }
}
