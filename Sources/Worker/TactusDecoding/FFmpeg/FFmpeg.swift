import CFFmpeg
import Glibc
import TactusText

/// The table of FFmpeg's functions. The libraries are loaded dynamically by the first call to `load()`.
@dynamicMemberLookup
final class FFmpeg: @unchecked Sendable {
    private let functions: FFmpegFunctions

    private static let shared = Result { () throws(MediaError) in try FFmpeg() }

    static func load() throws(MediaError) -> FFmpeg { try shared.get() }

    private init() throws(MediaError) {
        let loaded = UnsafeMutablePointer<FFmpegFunctions>.allocate(capacity: 1)
        defer { loaded.deallocate() }
        if let reason = tactus_ffmpeg_load(loaded) {
            throw .unreadable("FFmpeg cannot be loaded; install libavformat and libswscale: \(String(cString: reason))")
        }
        functions = loaded.pointee
    }

    subscript<Function>(dynamicMember name: KeyPath<FFmpegFunctions, Function>) -> Function {
        functions[keyPath: name]
    }

    func describe(_ error: Int32) -> String {
        withUnsafeTemporaryAllocation(of: CChar.self, capacity: 128) { text in
            _ = functions.av_strerror(error, text.baseAddress, text.count)
            return text.baseAddress.map { String(cString: $0) } ?? ""
        }
    }

    /// Calls `body` with `options` as an `AVDictionary`.
    func withDictionary<Value>(_ options: [String: String], _ body: (inout OpaquePointer?) -> Value) -> Value {
        var dictionary: OpaquePointer?
        defer { functions.av_dict_free(&dictionary) }
        for (key, value) in options { _ = functions.av_dict_set(&dictionary, key, value, 0) }
        return body(&dictionary)
    }

    /// Returns the value of `key`, ignoring case. Values that are not UTF-8 are read in the default code page.
    func value(of key: String, in dictionary: OpaquePointer?) -> String? {
        functions.av_dict_get(dictionary, key, nil, 0).map { entry in
            let text = UnsafeRawBufferPointer(start: entry.pointee.value, count: strlen(entry.pointee.value))
            return TextDecoder.standard.decode(text)
        }
    }
}
