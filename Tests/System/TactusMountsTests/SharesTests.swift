import FoundationEssentials
import Glibc
import HostTestSupport
import TactusCore
import TactusHost
import Testing

@testable import TactusMounts

struct SharesTests {
    let host: FakeMachine
    let shares: Shares

    init() throws {
        host = try FakeMachine(files: ["sbin/mount.cifs": "", "etc/systemd/system/other.mount": "Where=/mnt"])
        shares = Shares(host.machine)
    }

    @Test(arguments: [
        ("//nas/music", "//nas/music"), (#"\\NAS\My Music\"#, "//NAS/My Music"),
        ("smb://nas.local/My%20Music/rock", "//nas.local/My Music/rock"), ("nas:/export/music/", "nas:/export/music"),
        ("NFS://192.0.2.7/export", "192.0.2.7:/export"), ("[2001:db8::1]:/", "[2001:db8::1]:/"),
    ])
    func addressesAreReadAsPeopleWriteThem(input: String, expected: String) throws {
        #expect(try ShareAddress(parsing: input).description == expected)
    }

    @Test(arguments: [
        "", "nas", "/srv/music", "//nas", "nas/music", "http://nas/music", "//-o/x", "//nas/a\nOptions=rw",
        "smb://nas/a%0AOptions=rw", "smb://nas/a%5C", "//pi:secret@nas/music",
    ])
    func otherTextIsRefused(input: String) {
        #expect(throws: TactusError.self) { try ShareAddress(parsing: input) }
    }

    @Test(arguments: ["", "..", "a/b", "a b", "é"])
    func aNameIsOnePlainWord(name: String) {
        #expect(throws: TactusError.self) { try Share(ShareAddress(parsing: "//nas/music"), name: name) }
    }

    @Test func anAddedShareIsListedAndItsPasswordIsOnlyRoots() throws {
        let share = try Share(ShareAddress(parsing: "//nas/100% Jazz"))
        let login = try Shares.Login(user: #"HOME\pi"#, password: Array("a, b".utf8))
        #expect(try shares.add(share, login: login) == nil)
        #expect(shares.all == [share] && share.path == "/srv/shares/100-Jazz")

        let unit = try #require(host.readText(#"etc/systemd/system/srv-shares-100\x2dJazz.mount"#))
        #expect(unit.contains("What=//nas/100%% Jazz\n") && unit.contains("Options=ro,nosuid,nodev,noexec,"))
        #expect(unit.contains(",noserverino,"))
        #expect(host.readText("etc/tactus/shares/100-Jazz.credentials") == "domain=HOME\nusername=pi\npassword=a, b\n")
        var status = stat()
        _ = host.machine.resolve(share.credentialsFile).withCString { stat($0, &status) }
        #expect(status.st_mode & 0o777 == 0o600)

        #expect(errorDescription { try shares.add(share, login: nil) as Any }.contains("exists already"))
        try shares.remove(named: "100-Jazz")
        #expect(shares.all.isEmpty && host.readText("etc/tactus/shares/100-Jazz.credentials") == nil)
    }

    /// Returns shares whose monitor publishes `error` when it is started.
    func makeShares(publishing error: ShareError?, for share: Share) -> Shares {
        Shares(
            Machine(root: host.directory.path) { [host] _, arguments in
                if let error, arguments == ["start", share.monitorUnit] {
                    try Files.createDirectory(host.machine.resolve(share.errorFile).parent)
                    try Files.replace(
                        host.machine.resolve(share.errorFile), with: Array(try JSONEncoder().encode(error)))
                }
                return ""
            })
    }

    @Test(arguments: [
        ("mount error(13): Permission denied\nRefer to the manual", ShareError.Kind.loginRejected, false),
        ("mount error(127): Key has expired", .passwordExpired, false),
        ("mount error(128): Key has been revoked by service", .accountDisabled, false),
        ("mount error(2): No such file or directory", .notFound, false),
        ("mount error(95): Operation not supported", .unsupportedVersion, false),
        (
            "mount error: Server abruptly closed the connection.\nmount error(112): Host is down", .unsupportedVersion,
            false
        ),
        ("mount.nfs: requested NFS version or transport protocol is not supported", .unsupportedVersion, false),
        ("mount.nfs: access denied by server while mounting nas:/a", .notExported, false),
        ("mount error: could not resolve address for nas: Unknown error", .unresolvedHost, true),
        ("mount.nfs: Failed to resolve server nas: Name or service not known", .unresolvedHost, true),
        ("mount error(113): could not connect to 192.0.2.7Unable to find suitable address.", .unreachable, true),
        ("", .unreachable, true),
    ])
    func onlyAShareWithATransientErrorIsKept(output: String, expected: ShareError.Kind, isKept: Bool) throws {
        let share = try Share(ShareAddress(parsing: "//nas/music"))
        let error = ShareError(mountOutput: "timeout failed: " + output)
        #expect(error.kind == expected)
        let result = Result { try makeShares(publishing: error, for: share).add(share, login: nil) }
        #expect(shares.all == (isKept ? [share] : []))
        #expect((try? result.get()) == (isKept ? error : nil))
        #expect(result.error.map { TactusError($0).message } == (isKept ? nil : error.message))
    }

    @Test func rejectionOfAnUnreadableShareKeepsItsAdvice() throws {
        let share = try Share(ShareAddress(parsing: "//nas/music"))
        let result = Result { try makeShares(publishing: ShareError(.unreadable), for: share).add(share, login: nil) }
        let error = TactusError(try #require(result.error))
        #expect(error.description == "the folder is not readable. Check the server’s user mapping")
        #expect(error.screenAdvice == ShareError(.unreadable).screenAdvice)
    }

    @Test func storedErrorAndRejectionKeepTheirKeys() throws {
        let share = try Share(ShareAddress(parsing: "//nas/music"))
        let json = #"{"kind":"loginRejected","detail":"error(13)"}"#
        try host.write(json, to: "run/tactus-shares/music.json")
        try host.write(
            #"{"version":1,"problem":\#(json),"bootID":"a","uptimeSeconds":5}"#,
            to: "etc/tactus/shares/music.rejection.json")
        let expected = ShareError(.loginRejected, detail: "error(13)")
        #expect(shares.readError(of: share) == expected)
        #expect(
            LoginRejection(of: share, on: host.machine) == LoginRejection(expected, bootID: "a", uptime: .seconds(5)))
    }

    @Test func addingAgainReplacesARejectedLogin() throws {
        let share = try Share(ShareAddress(parsing: "//nas/music"), name: "den")
        let error = ShareError(.loginRejected)
        _ = try shares.add(share, login: .init(user: "pi", password: Array("old".utf8)))
        try LoginRejection(error, bootID: "a", uptime: .zero).save(for: share, on: host.machine)
        try host.write(
            String(decoding: try JSONEncoder().encode(error), as: UTF8.self), to: "run/tactus-shares/den.json")
        #expect(try shares.makeShare(at: share.address) == share)

        #expect(throws: TactusError(error.message)) {
            try makeShares(publishing: error, for: share).add(share, login: .init(user: "pi", password: [120]))
        }
        #expect(shares.all == [share])
        #expect(try shares.add(share, login: .init(user: "pi", password: Array("new".utf8))) == nil)
        #expect(host.readText("etc/tactus/shares/den.credentials") == "username=pi\npassword=new\n")
        #expect(
            LoginRejection(of: share, on: host.machine) == nil && shares.findRejectedShare(at: share.address) == nil)
    }

    @Test func unitsOfVersion020AreUpgradedOnce() throws {
        let unitPath = #"etc/systemd/system/srv-shares-My\x2dMusic"#
        try host.write(
            """
            [Mount]
            What=//nas/My Music
            Where=/srv/shares/My-Music
            Type=cifs
            Options=ro,nosuid,nodev,noexec,soft,credentials=/etc/tactus/shares/My-Music.credentials,iocharset=utf8
            """, to: "\(unitPath).mount")
        try host.write(#"[Timer]\#nUnit=srv-shares-My\x2dMusic.mount\#nOnUnitInactiveSec=30"#, to: "\(unitPath).timer")
        #expect(try shares.upgradeUnits().map(\.address.description) == ["//nas/My Music"])
        #expect(
            host.readText("\(unitPath).mount")?.contains("=/etc/tactus/shares/My-Music.credentials,noserverino") == true
        )
        #expect(host.readText("\(unitPath).timer")?.contains("Unit=tactus-share@My-Music.service\n") == true)
        #expect(try shares.upgradeUnits().isEmpty)
    }

    @Test func aMissingHelperNamesItsPackage() {
        #expect(
            errorDescription { try shares.check(Share(ShareAddress(parsing: "nas:/a"))) }.contains("install nfs-common")
        )
    }

    @Test func aUserNameCannotCarryMountOptions() {
        #expect(throws: TactusError.self) { try Shares.Login(user: "bob,uid=0", password: []) }
    }
}
