import CFFmpeg
import TactusMedia

extension RawTags {
    func readWithFFmpeg(_ demuxer: Demuxer) {
        let ownNames = ["ALBUMARTIST": "album_artist", "TRACKNUMBER": "track", "DISCNUMBER": "disc"]
        for key in extra == .lyrics ? FileTags.keys.union(["LYRICS"]) : FileTags.keys {
            guard let value = ownNames[key].flatMap(demuxer.metadata) ?? demuxer.metadata(key) else { continue }
            add(value, for: key, tag: 0)
        }
        for stream in demuxer.context.streams where stream.pointee.disposition & AV_DISPOSITION_ATTACHED_PIC != 0 {
            let picture = stream.pointee.attached_pic
            add(picture: .init(start: picture.data, count: Int(picture.size)), isFrontCover: false)
        }
        chapters = demuxer.chapters
        readAudio(from: demuxer)
    }

    func readAudio(from demuxer: Demuxer) {
        duration = demuxer.length(rate: 1000).map { Double($0) / 1000 }
        guard let audio = demuxer.stream.pointee.codecpar?.pointee, audio.sample_rate > 0 else { return }
        rate = Int(audio.sample_rate)
        channels = Int(audio.ch_layout.nb_channels)
        readOpusGain(
            in: Array(UnsafeBufferPointer(start: audio.extradata, count: Int(audio.extradata_size)).prefix(19)))
    }
}

extension Demuxer {
    var chapters: [Chapter] {
        (0..<Int(context.pointee.nb_chapters)).compactMap { context.pointee.chapters[$0]?.pointee }.map {
            Chapter(
                title: ffmpeg.value(of: "title", in: $0.metadata) ?? "", start: Double($0.start) * av_q2d($0.time_base))
        }
    }
}
