import Glibc
import TactusCore
import TactusMedia
import TactusPlayerAPI

extension PipeSink {
    /// Opens the named pipe of a Snapcast server, and waits up to 1.5 s for the server to read from it.
    convenience init(snapcast path: Path) throws(OutputError) {
        let noServer = OutputError.noSnapcastServer(pipe: path)
        let pipe: FileDescriptor
        do {
            // `O_WRONLY` would fail with no reader, and the server mostly keeps the pipe closed while it has no writer.
            pipe = try FileDescriptor(opening: path, flags: O_RDWR | O_NONBLOCK)
        } catch {
            throw error.isMissing ? noServer : .other(error)
        }
        var status = stat()
        guard fstat(pipe.raw, &status) == 0, status.st_mode & S_IFMT == S_IFIFO else { throw .notAPipe(path) }
        // This is Snapcast's default sample format, `48000:16:2`.
        let format = AudioFormat(rate: 48000, channels: 2, sample: .s16)
        // The buffer is 250 ms, since the server reads in bursts at the start of a stream.
        self.init(pipe, format: format, bufferFrames: 12000)
        try? pipe.write([UInt8](repeating: 0, count: format.bytesPerFrame))
        let deadline = Duration.uptime + .milliseconds(1500)
        while (try? level())?.delay != 0 {
            guard .uptime < deadline else { throw noServer }
            Thread.sleep(for: .milliseconds(20))
        }
    }
}
