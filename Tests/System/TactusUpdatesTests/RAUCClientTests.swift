import Glibc
import TactusCore
import TestSupport
import Testing

@testable import TactusUpdates

/// A real `rauc service` on a private bus, with two files as slots and a backend that logs its calls.
@MainActor
private struct RAUCFixture {
    nonisolated static let version = (try? ChildProcess.run("rauc", ["--version"]).text.trimmed)
        .flatMap { $0.hasPrefix("rauc ") ? SystemRelease(version: String($0.dropFirst(5)), build: "") : nil }
    nonisolated static let canInspect = version.map { $0 >= .init(version: "1.9", build: "") } == true
    nonisolated static let canMount = getuid() == 0 && Files.exists("/dev/loop-control")
    static let image = [UInt8]((0..<50_000).map { _ in UInt8.random(in: 0...255) })

    let directory: TemporaryDirectory
    let client: RAUCClient
    private let loop: EventLoop
    private let processes: [ChildProcess]

    init() async throws {
        directory = try TemporaryDirectory()
        loop = try EventLoop()
        let root = directory.path
        let script = """
            for name in owner stranger; do
                openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=$name \\
                    -keyout $name.key -out $name.pem
                rauc bundle --cert $name.pem --key $name.key content $name.raucb
            done
            touch A B
            chmod +x backend
            """
        let files: [Path: String] = [
            "content/manifest.raucm": """
            [update]
            compatible=tactus-test
            version=0.10.0
            build=20270201000000
            [bundle]
            format=plain
            [meta.tactus]
            notes=Faster\\nÉtudes
            [image.system]
            filename=system.img
            """,
            "backend": """
            #!/bin/sh
            case $1 in get-primary) echo A ;; get-state) echo good ;; *) echo "$*" >>\(root)/calls ;; esac
            """,
            "system.conf": """
            [system]
            compatible=tactus-test
            bootloader=custom
            mountprefix=\(root)
            statusfile=\(root)/status
            [handlers]
            bootloader-custom-backend=\(root)/backend
            [keyring]
            path=owner.pem
            """
                + ["A", "B"].enumerated().map { "\n[slot.system.\($0)]\ndevice=\($1)\ntype=raw\nbootname=\($1)" }
                .joined(),
        ]
        for (name, text) in files { try directory.write((text + "\n").utf8, to: name) }
        try directory.write(Self.image, to: "content/system.img")
        let output = try ChildProcess.run("env", ["--chdir", root, "sh", "-ec", Path(script)])
        try #require(output.succeeded, "\(output.standardError)")

        let address = "unix:path=\(root)/bus"
        let log = try FileDescriptor(opening: root / "log", flags: O_WRONLY | O_CREAT)
        let bus = try ChildProcess(
            "dbus-daemon", arguments: ["--session", "--nofork", "--address=\(address)"], errors: log)
        try await loop.waitUntil { (try? UnixSocket.connect(to: root / "bus", timeout: .seconds(1))) != nil }
        let service = try ChildProcess(
            "rauc", arguments: ["service", "--conf", root / "system.conf", "--override-boot-slot=A"],
            environment: ["DBUS_SYSTEM_BUS_ADDRESS": Path(address)], output: log, errors: log)
        processes = [service, bus]
        client = RAUCClient(runtimeDirectory: root, busAddress: address, loop: loop)
        try await run { [client, loop] in
            while (try? await client.mark(.commitBooted)) == nil { try await loop.sleep(for: .milliseconds(20)) }
        }
    }

    /// The calls of the backend that changed a slot, after the one that found the service running.
    var backendCalls: [String] { (Files.text(directory.path / "calls") ?? "").lines.dropFirst().map(String.init) }

    /// Runs the loop until `operation` finishes, and returns its result.
    func run<Value>(_ operation: @escaping @MainActor () async throws -> Value) async throws -> Value {
        var result: Result<Value, any Error>?
        let task = TaskSlot()
        task.start {
            do { result = .success(try await operation()) } catch { result = .failure(error) }
        }
        try await loop.waitUntil { result != nil }
        withExtendedLifetime(task) {}
        return try #require(result).get()
    }

    /// Returns the screen message of the error with which `operation` refuses each kind of bad bundle.
    func collectRefusals(_ operation: @escaping @MainActor (Path) async throws -> Void) async throws -> [Message] {
        var bytes = try Files.read(directory.path / "owner.raucb")
        try directory.write(bytes.prefix(30_000), to: "truncated.raucb")
        bytes[5000] ^= 1
        try directory.write(bytes, to: "flipped.raucb")
        var messages: [Message] = []
        for name in ["stranger.raucb", "truncated.raucb", "flipped.raucb", "system.conf", "missing.raucb"] as [Path] {
            do { try await run { [directory] in try await operation(directory.path / name) } } catch {
                messages.append(TactusError(error).screenMessage)
            }
        }
        return messages
    }
}

@MainActor
@Suite(.enabled(if: RAUCFixture.version != nil, "needs rauc"))
struct RAUCClientTests {
    private let expectedRefusals = [
        UpdateError.foreignSignature(""), .damaged(""), .damaged(""), .damaged(""), .fileNotFound,
    ]
    .map(\.screenMessage)

    @Test(.enabled(if: RAUCFixture.canInspect, "needs RAUC 1.9"))
    func inspectionReturnsTheManifestOrTheReasonForARefusal() async throws {
        let rauc = try await RAUCFixture()
        // The name is not UTF-8, so D-Bus could not carry it.
        let file = rauc.directory.path / Path(bytes: [0xE9])
        try Files.write(Files.read(rauc.directory.path / "owner.raucb"), to: file)
        let manifest = try await rauc.run { try await rauc.client.inspect(file) }
        #expect(manifest.release == .new)
        #expect(manifest.notes == "Faster\nÉtudes")
        #expect(manifest.compatible == "tactus-test")
        #expect(try await rauc.collectRefusals { _ = try await rauc.client.inspect($0) } == expectedRefusals)
    }

    @Test(.enabled(if: RAUCFixture.canMount, "needs root and loop devices"))
    func onlyAValidBundleIsWrittenToTheOtherSlot() async throws {
        let rauc = try await RAUCFixture()
        let install: @MainActor (Path) async throws -> Void = {
            try await rauc.client.install($0, manifest: .init(.new)) { _ in }
        }
        #expect(try await rauc.collectRefusals(install) == expectedRefusals)
        #expect(rauc.backendCalls.isEmpty)
        try await rauc.run { try await install(rauc.directory.path / "owner.raucb") }
        #expect(try Files.read(rauc.directory.path / "B") == RAUCFixture.image)
        #expect(rauc.backendCalls == ["set-state B bad", "set-primary B"])
    }

    @Test(
        .enabled(if: RAUCFixture.canInspect, "needs RAUC 1.9"),
        .enabled(if: RAUCFixture.canMount, "needs root and loop devices"))
    func aBundleIsInstalledOnlyWithTheManifestThatWasInspected() async throws {
        let rauc = try await RAUCFixture()
        let file = rauc.directory.path / "owner.raucb"
        let manifest = try await rauc.run { try await rauc.client.inspect(file) }
        var otherManifest = manifest
        otherManifest.hash = "0"
        await #expect(throws: UpdateError.damaged("the file has changed since it was inspected")) {
            try await rauc.run { try await rauc.client.install(file, manifest: otherManifest) { _ in } }
        }
        try await rauc.run { try await rauc.client.install(file, manifest: manifest) { _ in } }
        #expect(rauc.backendCalls == ["set-state B bad", "set-primary B"])
    }

    @Test func marksReachTheBackend() async throws {
        let rauc = try await RAUCFixture()
        for mark in [SlotMark.commitBooted, .activateOther, .invalidateOther] {
            try await rauc.run { try await rauc.client.mark(mark) }
        }
        #expect(rauc.backendCalls == ["set-state A good", "set-primary B", "set-state B bad"])
    }
}
