import Glibc

extension ChildProcess {
    package struct Output: Sendable {
        /// Nil if the program was still running at the timeout.
        package let termination: Termination?
        package let bytes: [UInt8]
        package let standardError: String

        package var text: String { String(decoding: bytes, as: UTF8.self) }
        package var succeeded: Bool { termination == .exited(0) }
    }

    /// Runs `program` with no input and captures stdout and stderr. Blocks until it exits or `timeout` passes.
    package static func run(
        _ program: Path, _ arguments: [Path] = [], environment: [String: Path] = [:], timeout: Duration = .seconds(60)
    ) throws(SystemError) -> Output {
        let (child, readers) = try startWithPipes(program, arguments, environment)
        let deadline = Duration.uptime + timeout
        var collected: [[UInt8]] = [[], []]
        var entries = readers.map { pollfd(fd: $0.raw, events: Int16(POLLIN), revents: 0) }
        while entries.contains(where: { $0.fd >= 0 }), .uptime < deadline {
            try systemCall("wait for \(program)") { Glibc.poll(&entries, 2, (deadline - .uptime).pollTimeout) }
            for index in entries.indices where entries[index].revents != 0 {
                let chunk = try readers[index].read(upTo: 1 << 16)
                collected[index] += chunk
                if chunk.isEmpty { entries[index].fd = -1 }
            }
        }
        let termination = child.wait(timeout: deadline - .uptime)
        return Output(
            termination: termination, bytes: collected[0], standardError: String(decoding: collected[1], as: UTF8.self))
    }

    /// Returns the child and its stdout and stderr pipes. The parent's write ends close, so readers get EOF on exit.
    private static func startWithPipes(
        _ program: Path, _ arguments: [Path], _ environment: [String: Path]
    ) throws(SystemError) -> (ChildProcess, [FileDescriptor]) {
        let output = try FileDescriptor.pipe()
        let standardError = try FileDescriptor.pipe()
        let child = try ChildProcess(
            program, arguments: arguments, environment: environment, input: try FileDescriptor(opening: "/dev/null"),
            output: output.writer, errors: standardError.writer)
        return (child, [output.reader, standardError.reader])
    }
}
