import CFLAC
import Glibc
import TactusCore

/// An encoder of FLAC files, through libFLAC.
enum FLACWriter {
    /// Writes interleaved 16-bit stereo, with a square JPEG as the front cover.
    static func write(_ samples: [Int32], tags: [String: String], cover: (jpeg: [UInt8], side: UInt32), to path: Path)
        throws(TactusError)
    {
        guard let comments = FLAC__metadata_object_new(FLAC__METADATA_TYPE_VORBIS_COMMENT),
            let picture = FLAC__metadata_object_new(FLAC__METADATA_TYPE_PICTURE),
            let encoder = FLAC__stream_encoder_new()
        else { throw TactusError("out of memory") }
        defer {
            FLAC__stream_encoder_delete(encoder)
            FLAC__metadata_object_delete(comments)
            FLAC__metadata_object_delete(picture)
        }
        for (name, value) in tags.sorted(by: <) {
            var entry = FLAC__StreamMetadata_VorbisComment_Entry()
            FLAC__metadata_object_vorbiscomment_entry_from_name_value_pair(&entry, name, value)
            FLAC__metadata_object_vorbiscomment_append_comment(comments, entry, 0)
        }
        var jpeg = cover.jpeg
        FLAC__metadata_object_picture_set_data(picture, &jpeg, UInt32(jpeg.count), 1)
        FLAC__metadata_object_picture_set_mime_type(picture, strdup("image/jpeg"), 0)
        picture.pointee.data.picture.type = FLAC__STREAM_METADATA_PICTURE_TYPE_FRONT_COVER
        picture.pointee.data.picture.width = cover.side
        picture.pointee.data.picture.height = cover.side
        picture.pointee.data.picture.depth = 24

        var blocks: [UnsafeMutablePointer<FLAC__StreamMetadata>?] = [comments, picture]
        FLAC__stream_encoder_set_metadata(encoder, &blocks, 2)
        FLAC__stream_encoder_set_sample_rate(encoder, UInt32(Mix.rate))
        FLAC__stream_encoder_set_compression_level(encoder, 3)
        let status = path.withCString { FLAC__stream_encoder_init_file(encoder, $0, nil, nil) }
        guard status == FLAC__STREAM_ENCODER_INIT_STATUS_OK,
            FLAC__stream_encoder_process_interleaved(encoder, samples, UInt32(samples.count / 2)) != 0,
            FLAC__stream_encoder_finish(encoder) != 0
        else { throw TactusError(SystemError(errno, "write \(path)")) }
    }
}
