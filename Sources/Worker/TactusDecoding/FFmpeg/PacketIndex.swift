import CFFmpeg

/// A seek index with one entry per second, for a container that has none.
struct PacketIndex {
    private(set) var entries: [(timestamp: Int64, offset: Int64)] = []
    /// The end of the last packet, or nil until the whole file has been read.
    private(set) var endTimestamp: Int64?

    static func startScan(of file: MediaFile, container: Container) -> BackgroundScan<PacketIndex> {
        BackgroundScan(PacketIndex()) { reporter in
            let demuxer = try Demuxer(file, container: container)
            let second = demuxer.ticks(inFrames: 1, rate: 1)
            var nextEntryTimestamp = Int64.min
            var end: Int64?
            while let packet = try demuxer.nextPacket()?.pointee {
                guard packet.pts != FFMPEG_NO_TIMESTAMP else { continue }
                end = packet.pts &+ packet.duration
                guard packet.pts >= nextEntryTimestamp, packet.pos >= 0 else { continue }
                nextEntryTimestamp = packet.pts &+ second
                guard reporter.update({ $0.entries.append((packet.pts, packet.pos)) }) else { return }
            }
            reporter.update { $0.endTimestamp = end }
        }
    }
}
