import TactusCore

/// Writes 60 s with no header to `path`: noise and then silence, so that the first frames have the highest bit rate
/// and the duration is underestimated. It needs `ffmpeg`.
package func writeVariableRateFile(at path: Path) throws {
    let source: Path = "anoisesrc=d=60:r=16000:seed=1,volume=0:enable=gt(t\\,4)"
    var arguments: [Path] = ["-nostdin", "-v", "error", "-f", "lavfi", "-i", source]
    if path.fileExtension == "mp3" { arguments += ["-q:a", "0", "-write_xing", "0"] }
    guard try ChildProcess.run("ffmpeg", arguments + [path]).succeeded else {
        throw TactusError("ffmpeg could not write \(path)")
    }
}
