import TactusCore

extension Fixtures {
    package static let canTag = hasTool("ffmpeg") && hasTool("mutagen-inspect")

    /// The extensions that `addPicture` knows.
    package static let kindsWithPictures = ["aiff", "flac", "m4a", "mka", "mp3", "ogg", "opus", "wav", "wma", "wv"]

    private static let tagger: Path = """
        import base64, subprocess, sys, os
        from mutagen import File, apev2, asf, flac, id3, mp4
        name, data, gain = sys.argv[1], os.urandom(int(sys.argv[2])), "REPLAYGAIN_TRACK_GAIN"
        kind = name.rpartition(".")[2]
        if kind == "mka":
            os.rename(name, name + ".old")
            open(name + ".png", "wb").write(data)
            sys.exit(subprocess.call(["ffmpeg", "-v", "error", "-i", name + ".old", "-c", "copy", "-attach", name + ".png",
                "-metadata:s:t", "mimetype=image/png", "-metadata", gain + "=-9", name]))
        file, picture = File(name), flac.Picture()
        picture.data, picture.mime = data, "image/png"
        if file.tags is None: file.add_tags()
        if kind in ("aiff", "mp3", "wav"):
            file.tags.add(id3.APIC(mime="image/png", data=data))
            file.tags.add(id3.TXXX(desc=gain, text="-9"))
        elif kind == "m4a":
            file["covr"], file["----:com.apple.iTunes:" + gain] = [mp4.MP4Cover(data)], b"-9"
        else:
            if kind == "flac": file.add_picture(picture)
            if kind in ("ogg", "opus"): file["metadata_block_picture"] = base64.b64encode(picture.write()).decode()
            if kind == "wv": file["Cover Art (Front)"] = apev2.APEValue(b"a.png\\0" + data, apev2.BINARY)
            header = b"\\3" + len(data).to_bytes(4, "little") + "image/png\\0\\0".encode("utf-16le")
            if kind == "wma": file["WM/Picture"] = asf.ASFByteArrayAttribute(header + data)
            file[gain] = "-9"
        file.save()
        """

    /// Gives a file a picture of so many bytes, as a tag editor would, and a ReplayGain of −9 dB.
    package static func addPicture(of bytes: Int, to file: Path) throws {
        let result = try ChildProcess.run("/usr/bin/python3", ["-c", tagger, file, "\(bytes)"])
        guard result.succeeded else { throw TactusError("cannot tag \(file)") }
    }
}
