import TactusCore
import TactusDisplay
import TestSupport
import Testing

@testable import TactusDiagnostics

@Suite struct CheckTests {
    private let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    @Test(arguments: [("79999", Check.Status.ok), ("80000", .warn), ("85000", .fail)])
    func temperature(reading: String, status: Check.Status) throws {
        #expect(BoardChecks(sys: directory.path).run().isEmpty)
        try directory.write(reading.utf8, to: "class/thermal/thermal_zone0/temp")
        #expect(BoardChecks(sys: directory.path).run().map(\.status) == [status])
    }

    @Test func undervoltageIsRememberedAfterTheKernelClearsIt() throws {
        try directory.write("rpi_volt\n".utf8, to: "class/hwmon/hwmon1/name")
        let monitor = PowerMonitor(loop: try EventLoop(), sys: directory.path)
        for (alarm, status) in [("0", Check.Status.ok), ("1", .fail), ("0", .warn)] {
            try directory.write(alarm.utf8, to: "class/hwmon/hwmon1/in0_lcrit_alarm")
            monitor.check()
            #expect(
                BoardChecks(sys: directory.path, hadUndervoltage: monitor.hadUndervoltage).run().map(\.status) == [
                    status
                ])
            #expect(monitor.hadUndervoltage == (status != .ok))
        }
    }

    @Test(arguments: [("DSI-1", false, Check.Status.warn), ("DSI-1", true, .ok), ("HDMI-A-1", false, .ok)])
    func aLooseRibbon(connector: String, hasTouch: Bool, status: Check.Status) {
        let output = DisplayOutput(
            node: "", driver: "vc4", pixels: PixelSize(width: 800, height: 480), connector: connector)
        #expect(Check.display(output, method: nil, hasTouch: hasTouch).status == status)
    }

    @Test func fonts() {
        #expect(FontCheck.evaluate("").status == .fail)
        #expect(FontCheck.evaluate("DejaVu Sans|en|ru|ar|he").detail == "missing: Inter, Japanese")
        #expect(FontCheck.evaluate("Inter,Inter Medium|en|ru\nNoto Sans|ar|he|ja").status == .ok)
    }

    @Test func libraryRoots() throws {
        try directory.write([], to: "music/a.flac")
        try Files.createDirectory(directory.path / "empty")
        let roots = ["music", "empty", "missing", "music/a.flac"].map { directory.path / $0 }
        #expect(StorageChecks(account: .current).libraryRoots(roots).map(\.status) == [.ok, .warn, .fail, .fail])
        // The temporary folder is its owner's alone.
        #expect(
            StorageChecks(account: Account(user: 54321, groups: [])).libraryRoots([roots[0]]).map(\.status) == [.fail])
    }

    @Test(arguments: [
        ("/dev/mmcblk0p2 / ext4 rw", Check.Status.ok),
        ("/dev/mmcblk0p2 / ext4 rw\ntmpfs /tmp tmpfs rw", .warn),
        ("overlay / overlay rw,lowerdir=/lower,upperdir=/upper/data", .warn),
        ("tmpfs /media/root-rw tmpfs rw\noverlayroot / overlay rw,upperdir=/media/root-rw/overlay", .warn),
        ("overlay / overlay rw,upperdir=/upper/data\n/dev/mmcblk0p3 /tmp ext4 rw", .ok),
        ("overlay / overlay rw,upperdir=/var/lib/containers/1/diff", .ok),
    ])
    func stateInRAM(mounts: String, status: Check.Status) throws {
        let checks = StorageChecks(account: .current, mountTable: try directory.write(mounts.utf8, to: "mounts"))
        #expect(checks.stateDirectory(directory.path / "not/made/yet").first?.status == status)
    }

    @Test func aStateDirectoryThatIsAFileFails() throws {
        #expect(
            StorageChecks(account: .current).stateDirectory(try directory.write([], to: "state")).first?.status == .fail
        )
    }
}
