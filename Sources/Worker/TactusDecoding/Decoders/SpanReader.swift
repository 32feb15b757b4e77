import TactusConversion
import TactusCore

/// A reader of time ranges of one file. A range that starts where the last one ended needs no seek, so the tracks of a
/// CUE image join exactly in every codec.
package final class SpanReader {
    package let decoder: any AudioDecoder
    /// The next frame to be read, or nil after an error, which forces a seek.
    private var position: Int64? = 0
    private var end = Int64.max
    /// The part of the last block that follows `end`, kept for the next range.
    private var leftover: SampleBlock?

    package init(_ decoder: any AudioDecoder) { self.decoder = decoder }

    /// Selects the range to read, in seconds from the start of the file. A nil `end` is the end of the file.
    package func select(from start: Double, to end: Double?) throws(MediaError) {
        self.end = end.map(frame) ?? .max
        let first = frame(at: start)
        guard first != position else { return }
        position = nil
        leftover = nil
        try decoder.seek(toFrame: first)
        position = first
    }

    /// Returns the next samples, or nil at the end of the range.
    package func read() throws(MediaError) -> SampleBlock? {
        guard let start = position, start < end else { return nil }
        position = nil
        var block = leftover
        if block == nil { block = try decoder.read() }
        guard let block else { return nil }
        leftover = block.clipped(to: end..<Int64.max, startingAt: start)
        position = min(start + Int64(block.frameCount), end)
        return leftover == nil ? block : block.clipped(to: start..<end, startingAt: start)
    }

    private func frame(at seconds: Double) -> Int64 {
        Int64(Int(rounding: seconds.clamped(to: 0...1e9) * Double(decoder.format.rate)))
    }
}
