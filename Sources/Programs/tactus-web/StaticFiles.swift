import TactusCore
import TactusHTTP
import TactusLocalization

/// The files of the web page, which are read before the seccomp filter forbids opening files.
///
/// Browsers may cache the page for a year, so that it opens, and looks for the device, even after the device's address
/// has changed. The page reloads itself when the device reports another `version`.
struct StaticFiles {
    private static let contentTypes = [
        "html": "text/html; charset=utf-8", "css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8",
        "svg": "image/svg+xml", "png": "image/png", "webmanifest": "application/manifest+json",
    ]

    /// A hash of all files. The page requests its files beneath a directory of this name.
    let version: String
    private var files: [Path: (type: String, bytes: [UInt8])] = [:]

    init() throws {
        let (directory, catalogues) = WebAssets.findDirectories()
        for name in try Files.list(directory) where name.stem != "mirror" {
            if let type = Self.contentTypes[name.fileExtension] {
                files[name] = (type, try Files.read(directory / name))
            }
        }
        // Each language's file has only the keys that the page's modules pass to `tr`.
        let keys = files.filter { $0.key.fileExtension == "js" }.values.flatMap { file in
            String(decoding: file.bytes, as: UTF8.self).split(separator: "tr(\"").dropFirst().map {
                String($0.prefix { $0 != "\"" })
            }
        }
        for language in Language.all where language != .en {
            let catalogue = Translations(try POFile(at: catalogues / language.catalogueFile.name))
            let words = Dictionary(keys.map { ($0, catalogue.translation(of: $0) ?? $0) }) { first, _ in first }
            files["words-\(language.code).json"] = ("application/json", Array(words.jsonText.utf8))
        }
        version = String(files.values.reduce(UInt64(0)) { $0 &+ $1.bytes.stableHash }, radix: 16)
        files[""] = files.removeValue(forKey: "index.html").map { ($0.type, fillTemplate($0.bytes)) }
        files["index.html"] = files[""]
    }

    /// Returns the file at `path`, which is `NAME` or `VERSION/NAME`.
    func response(at path: [Path]) -> HTTPResponse? {
        let hasVersion = path.count == 2 && !path[0].isEmpty && path[0].description.allSatisfy(\.isHexDigit)
        guard path.count == 1 || hasVersion, let file = path.last.flatMap({ files[$0] }) else { return nil }
        var headers = ["Content-Type": file.type]
        if path == [""] || path[0] == Path(version) { headers["Cache-Control"] = "private, max-age=31536000" }
        return HTTPResponse(headers: headers, body: file.bytes)
    }

    private func fillTemplate(_ template: [UInt8]) -> [UInt8] {
        let values = [
            "{version}": version, "{languages}": Language.all.map(\.code).joined(separator: " "),
            "{right-to-left}": Language.all.filter(\.isRightToLeft).map(\.code).joined(separator: " "),
        ]
        return Array(
            values.reduce(String(decoding: template, as: UTF8.self)) { $0.replacing($1.key, with: $1.value) }.utf8)
    }
}
