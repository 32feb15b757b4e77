import Glibc
import TactusCore

/// `Fuzz --target=NAME --directory=EMPTY [LIBFUZZER-ARGUMENT…]` writes the seeds to `seeds` in that directory, and fuzzes.
/// With no arguments, it lists the targets.
@main @MainActor enum FuzzProgram {
    private static var target: (any FuzzTarget)?
    /// The loop that runs the main actor while libFuzzer's synchronous callback waits for a target.
    private static var loop: EventLoop?

    static func main() {
        runAllTasksOnMainThread()
        guard let name = option("target"), let directory = option("directory") else {
            return CurrentProcess.printLine(fuzzTargets.keys.sorted().joined(separator: "\n"))
        }
        do {
            guard let newTarget = try fuzzTargets[name.description]?.init(directory: directory) else {
                throw TactusError.usage("there is no target '\(name)'")
            }
            target = newTarget
            loop = try EventLoop()
            try Files.createDirectory(directory / "seeds")
            for (index, seed) in newTarget.seeds.enumerated() {
                try Files.write(seed, to: directory / "seeds/\(index)")
            }
        } catch {
            CurrentProcess.fail(error, as: "fuzz")
        }
        var count = CommandLine.argc
        var arguments = CommandLine.unsafeArgv
        exit(
            runLibFuzzer(&count, &arguments) { bytes, count in
                let input = Array(UnsafeBufferPointer(start: bytes, count: count))
                return MainActor.assumeIsolated { FuzzProgram.test(input) }
            })
    }

    private static func test(_ input: [UInt8]) -> Int32 {
        do {
            _ = try loop?.runUntilComplete { try await target?.run(input) }
            return 0
        } catch {
            // Not on standard error, which is closed to keep the product's log out of the way.
            CurrentProcess.printLine("\(error)")
            abort()
        }
    }

    /// libFuzzer passes over arguments with two dashes.
    private static func option(_ name: String) -> Path? {
        let prefix = "--\(name)=".bytes
        return CurrentProcess.arguments.first { $0.bytes.starts(with: prefix) }.map {
            Path(bytes: $0.bytes.dropFirst(prefix.count))
        }
    }
}
