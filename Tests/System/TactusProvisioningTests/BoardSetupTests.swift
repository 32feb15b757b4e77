import HostTestSupport
import TactusConfig
import TactusCore
import TestSupport
import Testing

@testable import TactusProvisioning

struct BoardSetupTests {
    static let firmware = "# Mine\ndtparam=audio=on\n\n[cm4]\notg_mode=1\n"
    static let kernel = "console=tty1 root=PARTUUID=1234-02 rootwait\n"

    let host: FakeMachine
    let setup: BoardSetup

    init() throws {
        host = try FakeMachine(files: [
            "boot/firmware/config.txt": Self.firmware, "boot/firmware/cmdline.txt": Self.kernel,
            "etc/tactus/tactus.conf": "[volume]\nmax = 70\n",
        ])
        setup = BoardSetup(host.machine, profileDirectory: Fixtures.checkout / "Board/profiles")
    }

    @discardableResult
    func apply(_ names: Path...) throws -> [Path] {
        try setup.apply(setup.changes(applying: names.map(setup.profile(named:))))
    }

    var settings: Settings {
        SettingsSources(file: host.directory.path / "etc/tactus/tactus.conf", stateDirectory: host.directory.path)
            .load()
    }

    @Test func everyKnownPanelHasAProfileThatNamesIt() throws {
        for panel in KnownPanel.all {
            try apply(Path(panel.id))
            #expect(settings.displayPanel == panel.id)
            #expect(settings.errors.isEmpty)
        }
    }

    @Test func pirateAudioGetsItsPinAndCannotShareIt() throws {
        try apply("pirate-audio")
        #expect(host.readText("boot/firmware/config.txt")?.contains("dtoverlay=hifiberry-dac\ngpio=25=op,dh") == true)
        #expect(errorDescription { try apply("spi-3.5") }.contains("both need GPIO 25"))
    }

    @Test func everyProfileIsIdempotentAndReversible() throws {
        for profile in try setup.profiles() {
            #expect(try !apply(Path(profile.name)).isEmpty)
            #expect(setup.isApplied(profile))
            #expect(try apply(Path(profile.name)).isEmpty)
            _ = try setup.apply(setup.changes(removing: [profile]))
            #expect(host.readText("boot/firmware/config.txt") == Self.firmware)
            #expect(host.readText("boot/firmware/cmdline.txt") == Self.kernel)
            #expect(host.readText("etc/tactus/tactus.conf") == "[volume]\nmax = 70\n")
        }
    }

    @Test func linesEscapeAnEarlierBoardFilterAndTheOriginalIsBackedUp() throws {
        let changes = try setup.changes(applying: [setup.profile(named: "hifiberry-dac")])
        let added = ["# Begin tactus sound: hifiberry-dac", "[all]", "dtoverlay=hifiberry-dac", "# End tactus sound"]
        #expect(changes.first?.differences == added.map { "+ " + $0 })
        #expect(host.readText("boot/firmware/config.txt") == Self.firmware)

        try apply("hifiberry-dac")
        #expect(host.readText("boot/firmware/config.txt") == Self.firmware + added.joined(separator: "\n") + "\n")
        try apply("pi-7")
        #expect(host.readText("boot/firmware/config.txt.backup-1") == Self.firmware)
    }

    @Test func aPanelReplacesTheLastPanelAndLeavesTheRest() throws {
        try apply("waveshare-7-hdmi", "quiet-boot", "pi-dacpro")
        try apply("touch-display-2-5")
        let kernel = try #require(host.readText("boot/firmware/cmdline.txt"))
        #expect(kernel.hasPrefix("console=tty1 root=PARTUUID=1234-02 rootwait quiet") && !kernel.contains("video="))
        #expect(kernel.count(where: \.isNewline) == 1)
        #expect(host.readText("boot/firmware/config.txt")?.contains("rpi-dacpro") == true)
        #expect(settings.displayPanel == "touch-display-2-5" && settings.volumeMax == 70)
    }

    @Test func userSettingOverridesProfile() throws {
        try host.write("[display]\nrotate = 0\n", to: "etc/tactus/tactus.conf")
        try apply("touch-display-2-7")
        #expect(settings.text(of: Settings.keys.displayRotate.row) == "0")
    }

    @Test func aFileSavedOnWindowsKeepsItsLineEndings() throws {
        try host.write("\u{feff}# Küche\r\narm_boost=1", to: "boot/firmware/config.txt")
        try apply("hifiberry-dac")
        #expect(host.readText("boot/firmware/config.txt")?.hasPrefix("# Küche\r\narm_boost=1\r\n# Begin") == true)
        #expect(try apply("hifiberry-dac").isEmpty)
    }

    @Test(arguments: [("", 1), ("[pi4]\n", 2)])
    func anOverlayThatAlreadyLoadsIsNotRepeated(filter: String, count: Int) throws {
        try host.write(filter + "dtoverlay=hifiberry-dac\n", to: "boot/firmware/config.txt")
        try apply("hifiberry-dac")
        #expect(host.readText("boot/firmware/config.txt")?.ranges(of: "dtoverlay=hifiberry-dac").count == count)
    }

    @Test func errorsAreReportedAndChangeNothing() throws {
        #expect(errorDescription { try apply("hifibery-dac") }.contains("Did you mean 'hifiberry-dac'?"))
        #expect(errorDescription { try apply("pi-7", "hdmi") }.contains("both panel profiles"))

        try host.write("[profile]\nkind = panel\ntitle = Mine\n[settings]\ndisplay.rotate = 45\n", to: "mine.conf")
        #expect(errorDescription { try apply(host.directory.path / "mine.conf") }.contains("display.rotate takes"))
        try host.write("[profile]\n[confg.txt]\n", to: "mine.conf")
        #expect(errorDescription { try apply(host.directory.path / "mine.conf") }.contains("mine.conf:2"))

        try host.mount("/media/root-ro")
        #expect(errorDescription { try apply("pi-7") }.contains("read-only off"))
        #expect(host.readText("boot/firmware/config.txt") == Self.firmware)

        try host.write("# Begin tactus panel: pi-7\narm_boost=1\n", to: "boot/firmware/config.txt")
        #expect(errorDescription { try apply("hdmi") }.contains("'# End tactus panel' is missing"))
        try Files.removeTree(host.directory.path / "boot")
        #expect(errorDescription { try apply("pi-7") }.contains("not Raspberry Pi OS"))
    }
}
