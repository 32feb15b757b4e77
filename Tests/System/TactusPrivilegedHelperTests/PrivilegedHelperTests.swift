import Glibc
import HostTestSupport
import TactusCore
import TactusHost
import TactusLocalization
import TactusMounts
import TactusNetwork
import Testing

@testable import TactusPrivilegedHelper

struct PrivilegedHelperTests {
    let host: FakeMachine
    let helper: PrivilegedHelper

    init() throws {
        host = try .makeRaspberryPi()
        helper = PrivilegedHelper(host.machine, setup: host.setup)
    }

    var commands: [String] { host.commands.withLock { $0 } }

    func reply(to bytes: [UInt8]) throws -> PrivilegedReply {
        let (player, root) = try UnixSocket.pair()
        try player.write(bytes)
        shutdown(player.raw, Int32(SHUT_WR))
        try helper.handleRequest(root)
        return try HelperProtocol.decode(reply: player.read(upTo: 4096))
    }

    @Test func fileContentsAreSentRawAndTruncationIsRejected() throws {
        let bytes = try HelperProtocol.encode(
            .saveToDrive(drive: FakeMachine.usbDrive, name: "a", contents: [0, 10, 255]))
        #expect(bytes.suffix(3) == [0, 10, 255])
        #expect(try reply(to: bytes.dropLast()).error?.description == "the request has 2 bytes of contents, expected 3")
        #expect(try reply(to: bytes) == PrivilegedReply(text: "a"))
        #expect(try Files.read(host.machine.resolve(FakeMachine.usbDrive / "a")) == [0, 10, 255])
    }

    @Test(arguments: [
        PrivilegedRequest.setName(" "), .setName("a\n127.0.0.1 bank"), .setTimeZone("../../etc/shadow"),
        .setTimeZone("Asia"), .setTime(seconds: 0), .setTime(seconds: .max), .setTime(seconds: 4_102_444_800),
        .setCountry("DE init=/bin/sh"), .setCountry("XX"), .applyProfile(name: "./mine.conf"),
        .removeProfile(name: "../profiles/hdmi"), .removeShare(name: "../other"),
        .addShare(address: "//nas/music,rw", user: nil, password: nil),
        .addShare(address: "//nas/music", user: "pi", password: "a\nusername=root"),
        .addShare(address: "nas:/music", user: "pi", password: nil), .protectRoot(true),
        .saveToDrive(drive: "/etc", name: "a", contents: []),
        .saveToDrive(drive: "/run/media/tactus/1234/GONE", name: "a", contents: []),
        .saveToDrive(drive: "/run/media/tactus/5/MAC", name: "a", contents: []),
        .saveToDrive(drive: FakeMachine.usbDrive, name: "../a", contents: []),
        .saveToDrive(drive: FakeMachine.usbDrive, name: "a/\u{301}b", contents: []),
        .saveToDrive(drive: FakeMachine.usbDrive, name: "", contents: []),
    ])
    func invalidRequestIsRejectedWithoutTerminalAdvice(request: PrivilegedRequest) throws {
        let error = try #require(reply(to: HelperProtocol.encode(request)).error)
        #expect(!["sudo", "--", "'tactus "].contains { error.screenText.contains($0) })
        #expect(commands.isEmpty)
    }

    @Test func aFileOnADriveIsNeverReplacedAndTheDriveEndsReadOnly() throws {
        let usbDrive = host.machine.resolve(FakeMachine.usbDrive)
        _ = (usbDrive / "report-2.txt").withCString { symlink("../nowhere", $0) }
        let request = PrivilegedRequest.saveToDrive(drive: FakeMachine.usbDrive, name: "report.txt", contents: [65])
        #expect(try helper.perform(request).text == "report-3.txt")
        #expect(Files.text(usbDrive / "report.txt") == "old" && Files.text(usbDrive / "report-3.txt") == "A")
        #expect(commands == ["rw", "ro"].map { "mount -o remount,\($0) \(FakeMachine.usbDrive)" })

        try Files.removeTree(usbDrive)
        #expect(errorDescription { try helper.perform(request) as Any }.contains("could not be saved"))
        #expect(commands.count == 4 && commands[3].contains("remount,ro"))
    }

    @Test(arguments: [
        ("Küche", "kuche"), ("Anna’s \"big\" $box\\", "annas-big-box"), ("台所", "tactus"), ("-Room 2-", "room-2"),
    ])
    func aNameIsKeptAsTypedBesideItsHostName(input: String, hostName: String) throws {
        _ = try helper.perform(.setName(input))
        #expect(DeviceName.current(on: host.machine).text == input)
        #expect(host.readText("etc/hosts") == "127.0.0.1 localhost\n127.0.1.1\t\(hostName)\n::1 localhost\n")
        #expect(commands.contains("hostname \(hostName)"))
        try host.write("other\n", to: "etc/hostname")
        #expect(DeviceName.current(on: host.machine).text == "other")
    }

    @Test func setTimeStepsTheSystemClockAndReportsAHardwareClockError() throws {
        #expect(try reply(to: HelperProtocol.encode(.setTime(seconds: 1_800_000_000))) == PrivilegedReply())
        #expect(commands == ["date --set=@1800000000"])
        try host.write("", to: "dev/rtc0")
        let error = try reply(to: HelperProtocol.encode(.setTime(seconds: 1_800_000_000))).error
        #expect(error?.description.contains("hardware clock") == true)
    }

    @Test func zonesAndCountriesComeFromTzdata() throws {
        let zones = TimeZones(host.machine)
        #expect(zones.zones.map(\.city) == ["Buenos Aires", "Tokyo", "UTC"] && zones.current == "UTC")
        #expect(zones.countries.map(\.code) == ["AX", "DE", "JP"])
        _ = try helper.perform(.setTimeZone("America/Argentina/Buenos_Aires"))
        #expect(TimeZones(host.machine).current == "America/Argentina/Buenos_Aires")
    }

    @Test func aCountryReplacesImagersAndUnblocksOnlyWiFi() throws {
        #expect(WiFiCountry(host.machine).current == "GB")
        _ = try helper.perform(.setCountry("de"))
        #expect(host.readText("boot/firmware/cmdline.txt") == "rootwait cfg80211.ieee80211_regdom=DE\n")
        #expect([0, 1].map { host.readText("sys/class/rfkill/rfkill\($0)/soft") } == ["1", "0"])
        try Files.removeTree(host.machine.resolve("/boot"))
        #expect(WiFiCountry(host.machine).current == "DE")
    }

    @Test func sharesWithOneDirectoryNameAreNumbered() throws {
        func add(_ address: String) throws {
            _ = try helper.perform(.addShare(address: address, user: "", password: ""))
        }
        try add("//nas/music")
        try add("//attic/music")
        #expect(Shares(host.machine).all.map(\.name).sorted() == ["music", "music-2"])
        #expect(errorDescription { try add("//nas/music") }.contains("added already"))
    }

    @Test(arguments: [
        PrivilegedRequest.setName("a"), .setTimeZone("UTC"), .setCountry("DE"), .applyProfile(name: "pi-7"),
        .addShare(address: "//nas/music", user: nil, password: nil),
    ])
    func underProtectionAChangeIsSavedOrRefused(request: PrivilegedRequest) throws {
        try host.mount("/", "/media/root-ro")
        #expect(errorDescription { try helper.perform(request) as Any }.contains("would be lost"))
        try host.write("", to: "run/tactus-keep/restored")
        _ = try helper.perform(request)
        #expect(commands.contains("/usr/lib/tactus/keep save"))
    }
}
