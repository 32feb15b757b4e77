import CSystem
import Glibc
import TactusCore

/// Where tests find the checkout, the built programs and the public test files.
package enum Fixtures {
    package static let checkout = ((try? Files.resolve(Path(#filePath))) ?? Path(#filePath)).parent.parent.parent.parent

    /// Files written by others, kept outside the project. Tests that need them skip where they are absent.
    package static let corpus = CurrentProcess.environment("TACTUS_CORPUS") ?? checkout.parent / "shared/corpus"
    package static let hasCorpus = Files.exists(corpus / "expected.json")

    package static let tactus = CurrentProcess.findExecutable("tactus")
    package static let mediaWorker =
        CurrentProcess.environment("TACTUS_MEDIA") ?? CurrentProcess.findExecutable("tactus-media")

    package static let isSanitized = tactus_is_sanitized()

    /// Whether a tool such as `ffmpeg` is on the `PATH`.
    package static func hasTool(_ name: Path) -> Bool {
        (CurrentProcess.environment("PATH")?.bytes ?? []).split(separator: UInt8(ascii: ":"))
            .contains { (Path(bytes: $0) / name).withCString { access($0, X_OK) } == 0 }
    }
}

/// An empty folder that is removed, with all in it, when this goes.
package final class TemporaryDirectory: Sendable {
    package let path: Path

    /// The `0` keeps a random suffix such as `cd4Xyz` from being read as the name of a disc's directory.
    package init() throws { path = try Files.createTemporaryDirectory("/tmp/tactus-test-0") }

    deinit { try? Files.removeTree(path) }

    /// Makes the folders on the way too.
    @discardableResult
    package func write(_ bytes: some Sequence<UInt8>, to name: Path) throws -> Path {
        try Files.createDirectory((path / name).parent)
        try Files.write(Array(bytes), to: path / name)
        return path / name
    }
}

/// Blocks until `condition` holds. False if `timeout` passes first.
package func waitUntil(timeout: Duration = .seconds(30), _ condition: () throws -> Bool) rethrows -> Bool {
    let deadline = Duration.uptime + timeout
    while try !condition() {
        guard .uptime < deadline else { return false }
        Thread.sleep(for: .milliseconds(20))
    }
    return true
}
