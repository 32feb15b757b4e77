import TactusCore
import TactusHost

/// The protocol, host and path of a network share.
package struct ShareAddress: Equatable, Sendable, CustomStringConvertible {
    package enum Kind: String, Sendable { case smb, nfs }

    package let kind: Kind
    var host: String
    /// The absolute path on the server.
    let directory: String

    /// Parses `//nas/music`, `\\NAS\music`, `smb://nas/music`, `nas:/export/music` or `nfs://nas/export/music`.
    package init(parsing text: String) throws(TactusError) {
        var rest = text.trimmed.replacing("\\", with: "/")
        let scheme = rest.prefix(6).lowercased()
        let isURL = scheme == "smb://" || scheme == "nfs://"
        if isURL { rest = String(decoding: PercentEncoding.decode(rest.dropFirst(4).utf8), as: UTF8.self) }
        kind = rest.hasPrefix("//") && scheme != "nfs://" ? .smb : .nfs

        let parts = rest.split(separator: "/")
        let server = parts.first ?? ""
        host = String(server.hasSuffix(":") ? server.dropLast() : server)
        directory = "/" + parts.dropFirst().joined(separator: "/")

        guard !host.contains("@") else {
            throw TactusError(
                translatable("a share's user does not belong in its address"), code: .usage,
                advice: "Give it with --user.")
        }
        let isWellFormed =
            kind == .smb
            ? parts.count > 1 : isURL || (server.hasSuffix(":") && rest.contains(":/") && !rest.contains("://"))
        guard isWellFormed, Self.isHost(host), directory == directory.printable.trimmed, !directory.contains("\\")
        else {
            throw .usage(translatable("'\(text)' is not a share. Write //HOST/SHARE for SMB, or HOST:/FOLDER for NFS."))
        }
        // mount.cifs copies the path into its comma-separated options without escaping.
        guard kind == .nfs || !directory.utf8.contains(UInt8(ascii: ",")) else {
            throw .usage(translatable("an SMB share's address cannot hold a comma. Add the folder above it instead."))
        }
    }

    /// The address in the syntax of `mount`.
    package var description: String { kind == .smb ? "//\(host)\(directory)" : "\(host):\(directory)" }

    private static func isHost(_ host: String) -> Bool {
        if host.hasPrefix("["), host.hasSuffix("]") {
            return host.dropFirst().dropLast().allSatisfy { $0.isHexDigit || $0 == ":" }
        }
        return host.first?.isASCIILetterOrDigit == true
            && host.allSatisfy { $0.isASCIILetterOrDigit || ".-_".contains($0) }
    }
}
