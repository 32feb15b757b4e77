import CSystem
import Glibc
import TactusCore
import TactusMedia
import TactusPlayerAPI

/// A sink that writes to a pipe, for Snapcast and Bluetooth. The pipe is the buffer, and its reader is the clock.
final class PipeSink: Sink {
    let processingStep: ProcessingStep?
    private let format: AudioFormat
    private let bufferFrames: Int
    private let pipe: FileDescriptor
    /// The control socket of bluez-alsa, which ends the stream when it closes.
    private let control: FileDescriptor?
    private var isStopped = false
    private let packed = SampleBuffer(capacity: SampleBuffer.chunkSize)

    /// Creates a sink on `pipe`. `bufferFrames` frames of `format` must fit in the pipe's 64 KB capacity.
    init(
        _ pipe: FileDescriptor, format: AudioFormat, bufferFrames: Int, control: FileDescriptor? = nil,
        processingStep: ProcessingStep? = nil
    ) {
        self.pipe = pipe
        self.format = format
        self.bufferFrames = bufferFrames
        self.control = control
        self.processingStep = processingStep
    }

    var support: FormatSupport { .only([format]) }

    func configure(_ format: AudioFormat, bufferFrames: Int) -> Int { self.bufferFrames }

    func level() throws(SinkError) -> SinkLevel {
        var bytes = Int32(0)
        var reader = pollfd(fd: pipe.raw, events: 0, revents: 0)
        guard poll(&reader, 1, 0) <= 0 else { throw .failed(code: EPIPE) }
        guard tactus_ioctl(pipe.raw, UInt(FIONREAD), &bytes) == 0 else { throw .failed(code: errno) }
        let queued = Int(bytes) / format.bytesPerFrame
        return SinkLevel(availableFrames: max(0, bufferFrames - queued), delay: queued)
    }

    func write(_ samples: UnsafePointer<Int32>, frames: Int) throws(SinkError) {
        if isStopped { resume() }
        format.sample.pack(samples, count: frames * format.channels, into: packed.samples)
        // Writes up to `PIPE_BUF` are atomic, so the reader never loses frame alignment.
        let atomicLength = Int(PIPE_BUF)
        let length = frames * format.bytesPerFrame
        var writtenCount = 0
        while writtenCount < length {
            let written = Glibc.write(
                pipe.raw, UnsafeRawPointer(packed.samples) + writtenCount, min(atomicLength, length - writtenCount))
            guard written > 0 else { throw errno == EAGAIN ? .stalled : .failed(code: errno) }
            writtenCount += written
        }
    }

    func start() {}
    func stop() { isStopped = true }

    /// Sends `Resume` to reset bluez-alsa's clock after a pause. It would otherwise transmit faster than real time.
    private func resume() {
        isStopped = false
        guard let control else { return }
        // Discard the reply to the previous command.
        recv(control.raw, packed.samples, 32, Int32(MSG_DONTWAIT))
        let command: StaticString = "Resume"
        send(control.raw, command.utf8Start, command.utf8CodeUnitCount, Int32(MSG_DONTWAIT | MSG_NOSIGNAL))
    }
}
