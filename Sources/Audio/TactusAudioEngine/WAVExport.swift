import TactusCore
import TactusMedia
import TactusWorkerProtocol

/// An exporter that decodes files into one WAV file through the playback pipeline: gapless, without volume or fades.
package final class WAVExport {
    private let client: PlaybackClient
    private let file: WAVFile
    private let output: Path
    private let warn: (Path, TactusError) -> Void
    private let block = SampleBuffer(capacity: SampleBuffer.chunkSize)
    private var gainStage = GainStage()
    private var support = FormatSupport.firstChosen
    private var files: ArraySlice<Path>
    /// The output format and significant bits of the samples being received.
    private var currentStream: (format: AudioFormat, bits: Int)?
    private var fileHasSamples = false
    private var hasWritten = false
    private var onResult: (TactusError?) -> Void = { _ in }

    /// Decodes `files` to `output`, and blocks until done. On failure an existing `output` is unchanged.
    ///
    /// - Parameters:
    ///   - start: The position in the first file, in seconds.
    ///   - warn: Receives each file that ended early, with its error.
    package static func run(
        files: [Path], to output: Path, start: Double = 0, worker: Path = Worker.defaultProgram,
        warn: @escaping (Path, TactusError) -> Void
    ) throws(TactusError) {
        let kind = (try? Files.info(output))?.kind ?? .file
        guard output != "-", kind == .file || kind == .device else {
            throw .usage("\(output) is not a file. A WAV header is written last, so name a file rather than a pipe.")
        }
        let isDevice = kind == .device
        // Replace the target of a symbolic link, not the link.
        let output = (try? Files.resolve(output)) ?? output
        let temporaryFile = isDevice ? output : output.appending(suffix: ".part")
        do {
            let loop = try EventLoop()
            let export = WAVExport(
                files: files, file: try WAVFile(temporaryFile), output: output,
                client: PlaybackClient(program: worker, loop: loop), warn: warn)
            try export.run(start: start, on: loop)
            if !isDevice { try Files.move(temporaryFile, to: output) }
        } catch {
            if !isDevice { try? Files.remove(temporaryFile) }
            throw TactusError(error)
        }
    }

    private init(
        files: [Path], file: WAVFile, output: Path, client: PlaybackClient, warn: @escaping (Path, TactusError) -> Void
    ) {
        self.files = files[...]
        self.file = file
        self.output = output
        self.client = client
        self.warn = warn
    }

    private func run(start: Double, on loop: EventLoop) throws(TactusError) {
        guard let first = files.first else { throw .usage("name at least one file to decode") }
        var failure: TactusError?
        onResult = { [client] in
            failure = $0
            client.terminateWorker()
            loop.stop()
        }
        client.onEvent = { [unowned self] in handle($0) }
        client.onSamples = { [unowned self] in append($0) }
        client.play(PlaybackItem(track: Track(path: first), location: .file(first), start: start))
        withExtendedLifetime(self) { loop.run() }
        if let failure { throw failure }
    }

    private func handle(_ event: PlaybackEvent) {
        switch event {
        case .started(let decoded):
            let format = support.choose(for: decoded)
            currentStream = (format, decoded.bits)
            fileHasSamples = false
            do { try file.begin(format) } catch { fail(error) }
        case .ended(let error):
            guard let path = files.popFirst() else { return }
            // A very short later file may yield no samples yet, because they are all buffered in the resampler.
            guard fileHasSamples || (error == nil && hasWritten) else {
                return onResult(
                    TactusError("\(path): \(error?.description ?? "the file ends before the start position")"))
            }
            if let error { warn(path, error) }
            fileHasSamples = false
            guard let next = files.first else { return client.finish() }
            client.append(PlaybackItem(track: Track(path: next), location: .file(next), formats: support.streamFormats))
        case .finished: onResult(nil)
        case .progress, .duration, .liveTitle, .encoding: break
        }
    }

    private func append(_ samples: UnsafeRawBufferPointer) {
        guard let (format, bits) = currentStream, let source = samples.baseAddress else { return }
        let frames = samples.count / 4 / format.channels
        block.store(source, count: samples.count / 4, at: 0)
        gainStage.process(block.samples, frames: frames, sourceBits: bits, format: format)
        fileHasSamples = true
        hasWritten = true
        do { try file.append(block.samples, frames: frames) } catch { fail(error) }
    }

    private func fail(_ error: SinkError) {
        if case .failed(let code) = error { onResult(TactusError(SystemError(code, "write \(output)"))) }
    }
}
