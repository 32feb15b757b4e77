import TactusMedia
import TactusText

/// An audio file on a server, opened with the decoders and the tag reader of local files. It therefore has the same
/// samples, gapless trimming, seeking and ReplayGain as a local copy.
package struct RemoteAudioFile {
    package let decoder: any AudioDecoder
    package let tags: FileTags
    /// The size in bytes.
    package let size: Int64

    /// Opens `url`. Returns nil if the server does not state a size, so that it can only be played as a stream.
    ///
    /// - Parameter dsdFormats: The DSD formats that the output accepts.
    package init?(
        _ url: String, options: HTTPOptions, dsdFormats: [AudioFormat] = [], textDecoder: TextDecoder = .standard,
        progress: @escaping Progress
    ) throws(MediaError) {
        guard let remoteFile = try HTTPFile(url, options: options, progress: progress) else { return nil }
        let file = try OpenFile(remoteFile)
        size = file.size
        do { tags = try TagReader(textDecoder: textDecoder).readWithoutPictures(file) } catch {
            // Playing without tags after a cancelled read would apply the wrong ReplayGain.
            guard error != .interrupted else { throw error }
            tags = FileTags()
        }
        if let dsd = try DSDDecoder(file, outputFormats: dsdFormats) {
            decoder = dsd
        } else {
            decoder = NonPCMDetector(try GrowingFileDecoder(file, progress: progress))
        }
    }
}
