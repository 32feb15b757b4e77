import HostTestSupport
import Synchronization
import TactusConfig
import TactusCore
import TactusMounts
import TestSupport
import Testing

@testable import TactusBackup

private final class StepCounter: Sendable {
    let count = Atomic(0)
}

struct BackupTests {
    let old: TemporaryDirectory
    let new: TemporaryDirectory
    let backup: Backup

    init() throws {
        old = try TemporaryDirectory()
        new = try TemporaryDirectory()
        for name: Path in ["player.json", "playlists/Sunday.m3u8", "user/favourites.json", "catalogue.sqlite"] {
            try old.write("old".utf8, to: "state" / name)
        }
        for name: Path in ["player.json", "playlists/Other.m3u8", "books.json", "catalogue.sqlite"] {
            try new.write("new".utf8, to: "state" / name)
        }
        try old.write("[volume]\nmax = 60\ninitial = 10\n[ui]\nhint = off\n".utf8, to: "tactus.conf")
        try new.write("[ui]\nhint = off\n".utf8, to: "tactus.conf")
        try Self.sources(in: old).overrides.set(Settings.keys.volumeInitial.row, to: "20")
        backup = try Backup(archive: Backup(of: Self.sources(in: old)).archive())
    }

    private static func sources(in host: TemporaryDirectory) -> SettingsSources {
        SettingsSources(file: host.path / "tactus.conf", stateDirectory: host.path / "state")
    }

    private var state: Path { new.path / "state" }

    /// The relative path and the text of each file beneath `directory` but the settings.
    private func contents(of directory: Path? = nil, prefix: Path = "") throws -> [String] {
        try Files.list(directory ?? state).flatMap { name -> [String] in
            let path = (directory ?? state) / name
            if Files.isDirectory(path) { return try contents(of: path, prefix: prefix / name) }
            return name == "settings.conf" ? [] : ["\(prefix / name) \(Files.text(path) ?? "")"]
        }
    }

    private func restore(_ backup: Backup) throws {
        let transaction = RestoreTransaction(stateDirectory: state)
        try backup.stage(in: transaction, for: Self.sources(in: new))
        try transaction.commit()
        let recovery = transaction.recover()
        #expect(recovery.followsRestore && recovery.error == nil)
    }

    private let restored = [
        "catalogue.sqlite new", "player.json old", "playlists/Sunday.m3u8 old", "user/favourites.json old",
    ]

    @Test func restoreReplacesAllUserFiles() throws {
        try restore(backup)
        #expect(try contents() == restored)
        let settings = Self.sources(in: new).load()
        #expect(settings.volumeMax == 60 && settings.volumeInitial == 20 && settings.errors.isEmpty)
        #expect(settings.origin(of: Settings.keys.uiHint.row) == .file(new.path / "tactus.conf", line: 2))
    }

    /// The error at `failingStep` starts a rollback, so the copies are power cuts in both directions. Step 9 is the last
    /// before the commit point.
    @Test(arguments: [3, 9, Int.max]) func aPowerCutAtAnyStepLeavesAllOrNothing(failingStep: Int) throws {
        let original = try contents()
        let copies = try TemporaryDirectory()
        let counter = StepCounter()
        var transaction = RestoreTransaction(stateDirectory: state)
        transaction.stepHook = { [state] in
            let step = counter.count.add(1, ordering: .relaxed).newValue
            _ = try ChildProcess.run("cp", ["-a", state, copies.path / "\(step)"])
            if step == failingStep { throw TactusError("injected") }
        }
        try backup.stage(in: transaction, for: Self.sources(in: new))
        let isCommitted = (try? transaction.commit()) != nil
        #expect(isCommitted == (failingStep == .max))
        var restoredCount = 0
        for name in try Files.list(copies.path) {
            let copy = copies.path / name
            let isRestored = RestoreTransaction(stateDirectory: copy).recover().followsRestore
            #expect(try contents(of: copy) == (isRestored ? restored : original), "step \(name)")
            #expect(Files.exists(copy / "settings.conf") == isRestored, "step \(name)")
            if isRestored { restoredCount += 1 }
        }
        #expect(restoredCount == (isCommitted ? 1 : 0))
        if !isCommitted { #expect(try contents() == original) }
    }

    @Test func aRestoreLeftByAnEarlierReleaseIsNotApplied() throws {
        let original = try contents()
        try new.write("old".utf8, to: "state/restore.ready/player.json")
        #expect(!RestoreTransaction(stateDirectory: state).recover().followsRestore)
        #expect(try contents() == original)
    }

    @Test func settingsFromEverySourceAndTheirFilesAreRestored() throws {
        let equaliser = try old.write("Preamp: -6 dB\n".utf8, to: "eq/room.txt")
        let logo = try old.write("picture".utf8, to: "logo.png")
        let otherFile = try old.write("private".utf8, to: "other.txt")
        let configuration = """
            audio.device = dac
            audio.eq@DAC = \(equaliser)
            audio.eq@other = \(otherFile)
            audio.bass@dac = 3
            exhibit.logo = \(logo)
            """
        try old.write(configuration.utf8, to: "tactus.conf")
        var sources = Self.sources(in: old)
        sources.commandLine = ["volume.initial": "15", "display.device": "memory:800x480"]
        let backup = try Backup(of: sources)
        #expect(backup.omissions == ["\(otherFile) is neither an equaliser file nor a picture"])
        for file in [equaliser, logo] { try Files.remove(file) }

        // The second backup has the restored copies.
        for archive in [{ backup }, { try Backup(of: Self.sources(in: new)) }] as [() throws -> Backup] {
            try restore(Backup(archive: archive().archive()))
            let settings = Self.sources(in: new).load()
            #expect(settings.errors.isEmpty && settings.equaliser.description.contains("-6"))
            #expect(settings.audioBass == 3 && settings.volumeInitial == 15 && settings.displayDevice == "auto")
            #expect(settings.exhibitLogo.flatMap { Files.text(Path($0)) } == "picture")
        }
    }

    @Test(arguments: ["0,", "[", "{},", "\"\":0,"]) func jsonWithTooManyValuesIsRefused(unit: String) {
        let text = #"{"tactusBackup":1,"other":["# + String(repeating: unit, count: 200_000) + "0]}"
        #expect(throws: TactusError("that is not a backup of Tactus")) { try Backup(archive: Array(text.utf8)) }
    }

    @Test func aFactoryResetKeepsOnlyTheCatalogue() throws {
        try new.write("pin".utf8, to: "state/settings.conf.unreadable")
        try restore(Backup())
        #expect(try contents() == ["catalogue.sqlite new"])
    }

    @Test func everyCorruptedByteIsDetected() throws {
        let archive = try backup.archive()
        for index in archive.indices {
            var damaged = archive
            damaged[index] ^= 0x10
            // Base64 has a few bits that mean nothing.
            if let read = try? Backup(archive: damaged) { #expect(try read.archive() == archive, "at \(index)") }
            #expect(throws: TactusError.self) { try Backup(archive: Array(archive[..<index])) }
        }
    }

    @Test(
        arguments: [
            "../x", "playlists/../x", "playlists/..", "/etc/x", "catalogue.sqlite", "user", "user/a/b", "user//a",
        ] as [Path])
    func invalidEntryNameIsRejected(name: Path) throws {
        var forged = Backup()
        forged.files = [Backup.File(name: name, contents: .init())]
        #expect(throws: TactusError("that backup holds '\(name)', which is no file of Tactus")) {
            try Backup(archive: forged.archive())
        }
    }

    @Test(arguments: [("{}", "is not a backup of Tactus"), (#"{"tactusBackup": 2}"#, "backup is from a newer Tactus")])
    func foreignAndNewerArchivesAreRejected(text: String, reason: String) {
        #expect(errorDescription { try Backup(archive: Array(text.utf8)) } == "that " + reason)
    }

    @Test func sharesAreKeptWithoutTheirPasswords() throws {
        let host = try FakeMachine(files: ["sbin/mount.cifs": "", "etc/systemd/system/other.mount": ""])
        let shares = Shares(host.machine)
        _ = try shares.add(Share(ShareAddress(parsing: "//nas/open")), login: nil)
        _ = try shares.add(
            Share(ShareAddress(parsing: "//nas/shut")), login: .init(user: "a", password: Array("sesame".utf8)))
        let backup = try Backup(archive: Backup(of: Self.sources(in: old), shares: shares).archive())
        #expect(!backup.files.contains { $0.contents.firstRange(of: Array("sesame".utf8)) != nil })

        try restore(backup)
        #expect(SavedShares(in: new.path / "state").entries.map(\.needsLogin) == [false, true])
        try SavedShares.remove("//nas/open", in: new.path / "state")
        #expect(SavedShares(in: new.path / "state").entries.map(\.address) == ["//nas/shut"])
    }
}
