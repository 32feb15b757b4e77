import CFLAC
import TactusCore

/// A reader of FLAC's CUESHEET metadata block, which `flac --cuesheet` writes. The block has times but no titles.
enum FLACCueSheet {
    /// Returns the block as the text of a CUE sheet, or nil if the file has none.
    static func text(in path: Path, rate: Int) -> String? {
        var block: UnsafeMutablePointer<FLAC__StreamMetadata>?
        guard path.withCString({ FLAC__metadata_get_cuesheet($0, &block) }) != 0, let block else { return nil }
        defer { FLAC__metadata_object_delete(block) }
        let sheet = block.pointee.data.cue_sheet
        // The last track is the lead-out, which has no audio.
        let tracks = UnsafeBufferPointer(start: sheet.tracks, count: Int(sheet.num_tracks)).dropLast()
        let lines = tracks.map { track in
            let indices = UnsafeBufferPointer(start: track.indices, count: Int(track.num_indices))
            let offset = (indices.first { $0.number == 1 } ?? indices.first)?.offset ?? 0
            let frames = Int(rounding: (Double(track.offset) + Double(offset)) * 75 / Double(rate))
            let kind = track.type == 0 ? "AUDIO" : "DATA"
            return "TRACK \(track.number) \(kind)\nINDEX 01 \(frames / 4500):\(frames / 75 % 60):\(frames % 75)\n"
        }
        return lines.joined()
    }
}
