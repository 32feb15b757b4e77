import TactusCore
import TactusText

/// The rules that classify files and directories by name, for code that searches a drive for music.
package enum MediaFileNames {
    /// The extensions of audio files. The actual format is always detected from the content.
    package static let audioExtensions: Set<String> = [
        "aac", "ac3", "aif", "aifc", "aiff", "ape", "caf", "dff", "dsf", "flac", "m4a", "m4b", "mka", "mp+", "mp1",
        "mp2", "mp3", "mp4", "mpc", "oga", "ogg", "opus", "rf64", "spx", "tak", "tta", "w64", "wav", "webm", "wma",
        "wv",
    ]

    package static let pictureExtensions: Set = ["bmp", "gif", "jfif", "jpeg", "jpg", "png", "webp"]

    private static let systemDirectories: Set = [
        "system volume information", "$recycle.bin", "recycler", "recycled", "lost+found", "lost.dir", "found.000",
        "@eadir",
        "#recycle", "#snapshot", "@recycle", "@recently-snapshot", "__macosx", "network trash folder",
        "temporary items",
    ]

    /// Returns whether `name` is a directory of an operating system or a NAS, such as a recycle bin.
    package static func isSystemDirectory(_ name: Path) -> Bool { systemDirectories.contains(name.description.folded) }

    /// Returns whether `name` starts with a dot, except as in "...Baby One More Time" or ".38 Special".
    package static func isHidden(_ name: UnsafePointer<CChar>) -> Bool {
        let dot = UInt8(ascii: ".")
        guard name[0] == dot else { return false }
        let second = UInt8(truncatingIfNeeded: name[1])
        return !(second == dot && name[2] == dot) && !(UInt8(ascii: "0")...UInt8(ascii: "9")).contains(second)
    }
}
