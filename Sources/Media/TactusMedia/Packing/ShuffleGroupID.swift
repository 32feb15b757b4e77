import TactusCore

/// A hash of the audiobook or the classical work that a track belongs to. It lets a long list be shuffled without
/// unpacking its tracks, and is the same in every process.
package struct ShuffleGroupID: Equatable, Sendable {
    /// The packed id, which is zero for a track in no group. Otherwise bit 1 is set, bit 0 marks an audiobook, and the
    /// other bits are the hash.
    let value: UInt32

    init(value: UInt32) { self.value = value }

    init(of track: Track) {
        var bytes: [UInt8] = []
        if let book = track.book {
            bytes = book.binaryForm
            bytes.append(field: track.bookDirectory.bytes)
        } else if let work = track.work {
            for text in [work, track.album, track[.composer], track[.conductor]] {
                bytes.append(field: text?.binaryForm)
            }
        } else {
            value = 0
            return
        }
        value = UInt32(truncatingIfNeeded: bytes.stableHash) << 2 | (track.book == nil ? 2 : 3)
    }

    package var isBook: Bool { value & 1 == 1 }
    package var isWork: Bool { value & 3 == 2 }
}
