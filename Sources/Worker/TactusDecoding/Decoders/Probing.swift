import TactusCore
import TactusMedia
import TactusWorkerProtocol

extension ProbeReport {
    /// Decodes the start and the end of the file, which gives its true length and shows whether it is truncated.
    package init(decoding path: Path, tagReader: TagReader, progress: @escaping Progress = { true }) {
        self.init()
        tags = (try? tagReader.readEvenWithoutAudio(path)) ?? FileTags()
        do {
            let decoder = try openDecoder(at: path, progress: progress)
            let format = decoder.format
            _ = try decoder.read()
            isPlayable = true
            codec = format.codec
            tags.rate = format.rate
            tags.channels = format.channels
            tags.bits = format.bits
            defer { tags.duration = decoder.frameCount.map { Double($0) / Double(format.rate) } }
            try decoder.seek(toFrame: (decoder.frameCount ?? 0) - Int64(format.rate))
            while try decoder.read() != nil, progress() {}
        } catch {
            self.error = TactusError(error)
        }
    }
}
